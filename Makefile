PYTHON ?= python3
BIN := .venv/bin

PLATFORMS := x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin \
	x86_64-manylinux_2_28 aarch64-manylinux_2_28

# Without saved bytecode, every start would compile pandas and Streamlit again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-live quick lint lock wheels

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

# Fails if a pinned package would have to be compiled on any of these platforms.
wheels: .venv/.dev
	@for platform in $(PLATFORMS); do for python in 3.11 3.12 3.13 3.14; do \
		echo "Wheels for $$platform, Python $$python"; \
		grep -v '^-e' requirements.txt | $(BIN)/uv pip compile - --quiet --only-binary :all: \
			--python-platform $$platform --python-version $$python >/dev/null || exit 1; \
	done; done

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "howoften needs Python 3.11 or newer. Try: make run PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $$(grep '^uv==' requirements-dev.txt)

.venv/.app: requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -r requirements.txt
	touch $@

.venv/.dev: requirements-dev.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements-dev.txt
	touch $@ .venv/.app
