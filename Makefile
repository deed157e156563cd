# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif

.PHONY: play test lint

play: .venv/for-play
	@$(BIN)/python -m p2pludo play

test: .venv/for-work
	$(BIN)/python -m pytest -q -n auto -rs

lint: .venv/for-work
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict p2pludo
	$(BIN)/lint-imports

.venv/for-play: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@echo done > $@

.venv/for-work: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@echo done > $@
