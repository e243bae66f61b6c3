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

# mypy and import-linter cannot follow package-dir, so they read a copy laid out as the package is installed.
types: .venv/installed-lint
	tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && \
	cp -R app "$$tree/puzzlec" && cp -R backends compiler grammar specs "$$tree/puzzlec" && \
	cd "$$tree" && "$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" \
		--cache-dir "$(CURDIR)/.mypy_cache" -p puzzlec && \
	"$(CURDIR)/$(BIN)/lint-imports" --no-cache --no-logo "$(CURDIR)/pyproject.toml"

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
