PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-live quick lint lock

run: .venv/.app
	$(BIN)/howoften serve

# A browser and its server fill two cores by themselves, so those tests go one at a time.
test: .venv/.dev
	$(BIN)/pytest -n 2 -m "not browser"
	$(BIN)/pytest -m browser

# Spends money with your own keys. Without --noconftest the fixtures would hide those keys.
test-live: .venv/.dev
	$(BIN)/pytest --noconftest -v --tb=short tests/live/check_providers.py

quick: .venv/.dev
	$(BIN)/pytest -n 2 -m "not slow"

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what pyproject.toml declares, for every platform.
lock: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
		--no-annotate --no-header -o requirements.txt
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --extra dev \
		--constraint requirements.txt --no-annotate --no-header -o requirements-dev.txt
	echo "-e ." | tee -a requirements.txt >> requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "howoften needs Python 3.11 or newer. Try: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.app: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.dev: requirements-dev.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@ .venv/.app
