PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench fuzz pictures

demo: .venv/.product
	@$(BIN)/hanoi-stream demo

test: .venv/.test
	-npm install --prefix .lint --silent --no-package-lock
	$(BIN)/pytest -n 4 --dist loadfile

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports
	npm install --prefix .lint --silent --no-package-lock
	npm --prefix .lint run --silent check

bench: .venv/.test
	-npm install --prefix tests/benchmarks --silent --no-package-lock
	$(BIN)/python -m tests.benchmarks $(CASES)

fuzz: .venv/.test .venv/.fuzz
	$(BIN)/python -m tests.fuzz $(TARGETS)

pictures: .venv/.test
	$(BIN)/python -m docs.pictures

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.test .venv/.lint .venv/.fuzz: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ .venv/.product
