PYTHON ?= python3
BIN := .venv/bin
# uv, where it is installed, takes seconds for what takes pip minutes.
INSTALL := $(if $(shell command -v uv),uv pip install --python $(BIN)/python,$(BIN)/pip install) --quiet --editable
# One more than there are cores, since many tests wait, as for a bot that hangs.
TEST_PROCESSES ?= $(shell $(PYTHON) -c "import os; print(len(os.sched_getaffinity(0)) + 1 if hasattr(os, 'sched_getaffinity') else 'auto')")

.PHONY: run serve static test lint bench

run: .venv/has-arena
	@$(BIN)/arena run papers

serve: .venv/has-arena
	@$(BIN)/arena serve

static: .venv/has-arena
	@$(BIN)/python tools/static/build.py dist/workbench

test: .venv/has-test
	$(BIN)/pytest --numprocesses $(TEST_PROCESSES) --dist worksteal

lint: .venv/has-lint .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench .venv/has-test static
	$(BIN)/python benchmarks/workbench.py
	$(BIN)/python benchmarks/static_workbench.py
	$(BIN)/python benchmarks/live_contest.py
	$(BIN)/python benchmarks/full_final.py
	$(BIN)/python benchmarks/full_final.py --slowest-duel
	$(BIN)/python benchmarks/class_final.py
	$(BIN)/python benchmarks/duel_ladder.py
	$(BIN)/python benchmarks/sampling.py
	$(BIN)/python benchmarks/solving.py
	$(BIN)/python benchmarks/run.py

.venv/has-arena: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	@touch $@

.venv/has-%: .venv/has-arena
	$(INSTALL) ".[$*]"
	@touch $@
