# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif

.PHONY: play test lint bench

play: .venv/for-play
	@$(BIN)/python -m p2pludo play

test: .venv/for-work
	$(BIN)/python -m compileall -q p2pludo
	$(BIN)/python -m pytest -q -rs --numprocesses 4 --dist worksteal

lint: .venv/for-work
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict p2pludo
	$(BIN)/lint-imports

bench: .venv/for-bench
	$(BIN)/python -m compileall -q p2pludo
	$(BIN)/python -m benchmarks

.venv/for-bench: .venv/for-work
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	@echo done > $@

.venv/for-play: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@echo done > $@

.venv/for-work: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@echo done > $@
