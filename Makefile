PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint stubs schema constraints

run: .venv/.base
	@$(BIN)/vitascope run starter/dining --agent example

test: .venv/.dev
	$(BIN)/pytest -q -n 2 -m "not slow"

test-all: test .venv/.slow-tests
	$(BIN)/pytest -q -m slow

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

stubs: .venv/.dev
	$(BIN)/python scripts/generate_stubs.py

schema: .venv/.base
	$(BIN)/vitascope tasks schema > task.schema.json

# Pins the newest versions that work together. Follow it with `make stubs test`.
constraints:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet -e ".[dev,slow-tests]"
	$(BIN)/pip list --format=freeze --exclude-editable --exclude pip --exclude setuptools > constraints.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c constraints.txt -e .
	@touch $@

.venv/.dev .venv/.slow-tests: .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -c constraints.txt -e ".[$*]"
	@touch $@
