# pyenv's python3 fails in this folder if it lacks the version that .python-version names for buildpacks.
PYTHON ?= $(shell python3 -c 'print("python3")' 2>/dev/null || (cd / && python3 -c 'import sys; print(sys.executable)') || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
RUNNABLE := .venv/.runnable
READY := .venv/.ready
JS := clients/javascript
NODE_READY := $(JS)/node_modules/.ready

.PHONY: run test test-slow bench lint openapi pin

run: $(RUNNABLE)
	$(BIN)/ninelives serve $(ARGS)

test: $(READY) $(NODE_READY)
	$(BIN)/pytest -n 3 --dist loadfile -m "not slow" $(ARGS)

test-slow: $(READY) $(NODE_READY)
	$(BIN)/pytest -n 2 --dist loadfile -m slow $(ARGS)

bench: $(READY)
	$(BIN)/python -m bench $(ARGS)

lint: $(READY) $(NODE_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.typing $(BIN)/lint-imports
	cd $(JS) && npm run --silent lint

openapi: $(READY)
	$(BIN)/python -m ninelives.service.api.openapi > openapi.yaml

# Pins what is installed, as names and versions alone.
pin: $(READY)
	$(BIN)/pip freeze --exclude-editable --exclude ninelives > constraints.txt

$(RUNNABLE): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Nine Lives needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@$(INSTALL) 'gunicorn[fast]' >/dev/null 2>&1 || echo "gunicorn's C parser could not be built, so its Python one is used."
	touch $@

$(READY): $(RUNNABLE)
	$(INSTALL) --editable '.[dev]'
	touch $@

$(NODE_READY): $(JS)/package.json
	cd $(JS) && npm install --silent --ignore-scripts
	touch $@
