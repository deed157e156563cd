# Every target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif
PYTEST := $(BIN)/python -m pytest -q -rs --numprocesses 4 --dist worksteal
SEEDS ?= 10000

.PHONY: play test test-slow axe test-windows soak wheels lint messages bench

play: .venv/for-play
	@$(BIN)/python -m p2pludo play

test: .venv/for-work
	$(BIN)/python -m compileall -q p2pludo
	$(PYTEST) -m "not slow"

# What needs an earlier release, or more time than an edit is worth.
test-slow: .venv/for-work axe
	$(BIN)/python -m compileall -q p2pludo
	$(PYTEST) -m slow

# axe-core checks the pages for barriers. Without npm, those tests are skipped.
axe: build/node_modules/axe-core
build/node_modules/axe-core:
	-npm install --silent --no-save --no-package-lock --ignore-scripts --prefix build axe-core@4.10

# Windows Python under Wine. Setting it up takes some minutes, once.
# It can write to a pipe, but not to a file or to this terminal.
test-windows: SHELL := bash -o pipefail
test-windows: build/windows/ready
	build/windows/python -m pytest -q -rs --numprocesses 2 tests/end_to_end tests/store tests/cli \
		< /dev/null 2>&1 | cat
	P2PLUDO_WINDOWS_PYTHON=build/windows/python $(BIN)/python -m pytest -q tests/windows

build/windows/ready: tests/windows/set-up | .venv/for-work
	PATH="$(CURDIR)/$(BIN):$$PATH" tests/windows/set-up build/windows

# Whether p2pludo installs without a compiler, on each system and each Python.
wheels: .venv/for-work
	$(BIN)/python scripts/check_wheels.py

# Sweeps that take an hour or more. If it is stopped, the next run on the same code goes on from there.
soak: export P2PLUDO_SOAK := build/soak.db
soak: .venv/for-work
	mkdir -p build
	$(BIN)/python -m tests.simulation $(SEEDS)
	$(BIN)/python -m tests.simulation.tricks
	$(BIN)/python -m tests.greedy
	$(BIN)/python -m tests.guards
	$(BIN)/python -m scripts.fit weights --check
	$(BIN)/python -m scripts.fit further_weights --check
	$(BIN)/python -m scripts.fit curves --check
	rm $(P2PLUDO_SOAK)

lint: .venv/for-work
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict p2pludo
	$(BIN)/lint-imports

# Brings the catalogues up to date with the source, and leaves their template in build/.
# The template has no date, which would change each catalogue at every run.
# It needs GNU gettext. The first argument of each kind of `Problem` is a message too.
PROBLEMS := Problem Usage BadPath Damaged BadSettings Malformed Illegal TooNew
PROBLEMS += HandshakeFailed WrongCode NoGreeting RelayTrouble BadCertificate UnknownName Refused
messages:
	mkdir -p build
	xgettext --from-code=UTF-8 --add-location=file --add-comments=Translators --no-wrap \
		--package-name=p2pludo --keyword=pgettext:1c,2 $(PROBLEMS:%=--keyword=%) \
		--output=- $$(find p2pludo -name '*.py' | LC_ALL=C sort) | \
		sed '/^"POT-Creation-Date/d' > build/p2pludo.pot
	for catalogue in p2pludo/languages/*.po; do \
		msgmerge --quiet $$catalogue build/p2pludo.pot | \
		msgattrib --no-obsolete --no-wrap --output-file=$$catalogue; \
	done

bench: .venv/for-work
	$(BIN)/python -m compileall -q p2pludo
	$(BIN)/python -m benchmarks

.venv/for-play: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@echo done > $@

.venv/for-work: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@echo done > $@
