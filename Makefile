PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: play test test-ce lint benchmarks pictures

play: $(VENV)/.installed
	$(BIN)/magic-carpet play --sim

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto

# A Pi runs pygame-ce. It shares pygame's module name, so it goes in a folder of its own.
test-ce: $(VENV)/.installed-test
	$(BIN)/pip install --quiet --upgrade --target $(VENV)/pygame-ce pygame-ce
	PYTHONPATH=$(abspath $(VENV))/pygame-ce $(BIN)/pytest -n auto tests/companion/screen tests/companion/sound

lint: $(VENV)/.installed-test $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.installed
	$(BIN)/python -m benchmarks $(PARTS)

pictures: $(VENV)/.installed
	$(BIN)/python -m tools.pictures

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
