PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup setup-all demo test lint bench

setup: .venv/installed
setup-all: .venv/installed-all

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# torch comes before what needs it, and pinned, so that nothing else chooses a build of it.
.venv/installed-all: .venv/installed constraints.txt
	$(BIN)/pip install --quiet --constraint constraints.txt torch
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,dask,parquet,torch]'
	touch $@

demo: setup
	$(BIN)/autolf demo

lint: setup-all
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Tests start many processes, and where Python may not write bytecode each would compile it anew.
test: lint
	$(BIN)/python -m compileall -q bot labeling storage
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadgroup

bench: setup-all
	$(BIN)/pip install --quiet fastembed  # a peer
	$(BIN)/python -m benchmarks.speed

include rasa.mk wheel.mk
