PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test check bench pictures

run: $(VENV)/.app
	$(BIN)/ngram-tui

test: $(VENV)/.dev
	$(BIN)/pytest

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# `make bench ONLY=models` regenerates one section of docs/benchmarks.md.
bench: $(VENV)/.peers
	$(BIN)/python -m tests.benchmarks $(ONLY)

pictures: $(VENV)/.dev
	$(BIN)/python -m tests.pictures

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

$(VENV)/.peers: $(VENV)/.dev
	$(BIN)/python -m pip install --quiet kenlm fasttext codespell typos pygtrie
	$(BIN)/python -m pip install --quiet --no-deps pyctcdecode  # it asks for an old NumPy
	touch $@
