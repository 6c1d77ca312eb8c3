PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench schema

demo: .venv/installed
	$(BIN)/groundrules check grounding:claims examples/invoice/claims.json \
		-i records=examples/invoice/invoice.pdf --fix fixed.json

test: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 8

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/pip install -q -e '.[bench,durable]'
	set -e; for script in benchmarks/bench_*.py; do $(BIN)/python $$script; done

schema: .venv/installed
	$(BIN)/python -c 'import json; from groundrules.spec.model import editor_schema; \
		print(json.dumps(editor_schema(), indent=2))' > schemas/pack.schema.json

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]'
	touch $@
