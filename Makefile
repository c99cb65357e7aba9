PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test test-slow bench lint openapi pin

run: $(READY)
	$(BIN)/ninelives serve $(ARGS)

test: $(READY)
	$(BIN)/pytest -n 3 -m "not slow" $(ARGS)

test-slow: $(READY)
	$(BIN)/pytest -m slow $(ARGS)

bench: $(READY)
	$(BIN)/python -m bench $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.typing $(BIN)/lint-imports

openapi: $(READY)
	$(BIN)/python -m ninelives.service.api.openapi > openapi.yaml

# Pins what is installed, as names and versions alone.
pin: $(READY)
	$(BIN)/pip freeze --exclude-editable --exclude ninelives > requirements.txt

$(READY): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Nine Lives needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@
