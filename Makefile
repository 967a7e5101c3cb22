PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup lock

demo:
	@$(PYTHON) scripts/prepare.py demo
	@sh scripts/ensure_pango.sh $(BIN)/python
	$(BIN)/screenaudit demo --out screenaudit-demo

# Compiled first, since many tests start a process that would otherwise compile it again.
test: setup
	$(BIN)/python -m compileall -q src
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 \
		--dist loadgroup --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup:
	@$(PYTHON) scripts/prepare.py dev
	@sh scripts/ensure_pango.sh $(BIN)/python

# Records what .venv holds, less the name of a local build such as +cpu.
lock:
	$(BIN)/python -m pip list --format freeze --exclude-editable | sed 's/+.*//' >requirements.lock
