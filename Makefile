PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint types clean

demo: .venv/installed
	$(BIN)/puzzlec solve clarke

test: .venv/installed-test
	$(BIN)/pytest -q -n auto

lint: .venv/installed-lint types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: .venv/installed-lint
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[$*]"
	touch $@

clean:
	rm -rf .venv build *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache
