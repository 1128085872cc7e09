VERSION := $(shell cat .python-version)
# A system's python3 is often older than the one that it has under a full name.
PYTHON ?= $(firstword $(shell command -v python$(VERSION)) python3)
BIN := .venv/bin
PLAYABLE := .venv/.playable
TESTABLE := .venv/.testable

.PHONY: play test check bench screenshots

play: $(PLAYABLE)
	@$(BIN)/parlor

test: $(TESTABLE)
	$(BIN)/pytest -q -n 3

check: $(TESTABLE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(TESTABLE)
	$(BIN)/python -m bench $(ARGS)

screenshots: $(TESTABLE)
	$(BIN)/python -m tools.screenshots

$(PLAYABLE): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))' || \
	  { echo "make: this needs Python $(VERSION) or later: name one with PYTHON=PATH" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(TESTABLE): $(PLAYABLE)
	$(BIN)/pip install --quiet --group dev
	@touch $@
