PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-install test-offline lint generate

run: .venv/.runtime
	$(BIN)/patchwork render example/bucket/xr.yaml example/bucket/composition.yaml --xrd example/bucket/xrd.yaml

# Two runs of pytest: installing needs a package index, and Crossplane must be kept off the network.
test: test-install test-offline

test-install: .venv/.dev
	$(BIN)/pytest -m online

test-offline: .venv/.dev
	tests/testbed/isolate $(BIN)/pytest -m "not online" $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict function
	$(BIN)/lint-imports

generate: .venv/.runtime
	$(BIN)/python -m function.tools.generate

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@ .venv/.runtime

.NOTPARALLEL:
