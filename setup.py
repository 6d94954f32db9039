"""Lists the packages, which pyproject.toml cannot do for folders that it renames."""

from setuptools import find_packages, setup

inner = find_packages(include=["core*", "data*", "dashboard*"])
outer = ["howoften", "howoften.api", "howoften.api.measures", "howoften.cli", "howoften.theme"]
setup(packages=[*outer, *(f"howoften.{name}" for name in inner)])
