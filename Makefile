PYTHON ?= python3
BIN := .venv/bin

# For `make xpkg`. See docs/guide/deploying.md.
BUILDER ?= $(if $(shell docker info --format '{{.ID}}' 2>/dev/null),docker,buildah)
BUILD_FLAGS ?=
CROSSPLANE ?= crossplane
ARCH ?= $(if $(filter arm64 aarch64,$(shell uname -m)),arm64,amd64)
DIST ?= dist
IMAGE := localhost/function-patchwork-runtime:$(ARCH)
RUNTIME := $(DIST)/runtime-$(ARCH).tar

ONLINE_RESULTS := .venv/online-results.json

.PHONY: run test test-install test-offline lint generate schemas bench fuzz lock xpkg

run: .venv/.runtime
	$(BIN)/patchwork render example/bucket/xr.yaml example/bucket/composition.yaml --xrd example/bucket/xrd.yaml

# Two runs of pytest: installing needs a package index, and Crossplane must be kept off the network.
# The second reports for both, so a failed test (status 1) in the first does not stop it.
test: .venv/.dev
	@rm -f $(ONLINE_RESULTS)
	$(BIN)/pytest -p tests.testbed.two_runs --online-half $(ONLINE_RESULTS) -qq || [ $$? = 1 ]
	tests/testbed/isolate $(BIN)/pytest -p tests.testbed.two_runs --offline-half $(ONLINE_RESULTS)

test-install: .venv/.dev
	$(BIN)/pytest -m online $(ARGS)

test-offline: .venv/.dev
	tests/testbed/isolate $(BIN)/pytest -m "not online" $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict function
	$(BIN)/lint-imports

generate: .venv/.dev
	$(BIN)/python -m function.tools.input_schema.generate
	$(BIN)/python -m tests.picture

# Needs the testbed. See docs/contributing/testing.md.
schemas: .venv/.dev
	$(BIN)/python -m tests.testbed.built_in_schemas

bench: .venv/.dev
	$(BIN)/python -m tests.bench $(ARGS)

fuzz: .venv/.fuzz
	$(BIN)/python -m tests.fuzz $(ARGS)

lock: | $(BIN)/pip
	.deps/lock $(BIN)/python

xpkg:
	mkdir -p $(DIST)
	rm -f $(RUNTIME)
	$(BUILDER) build --platform linux/$(ARCH) --tag $(IMAGE) $(BUILD_FLAGS) .
	$(if $(findstring buildah,$(BUILDER)),$(BUILDER) push $(IMAGE) docker-archive:$(RUNTIME),$(BUILDER) save --output $(RUNTIME) $(IMAGE))
	$(CROSSPLANE) xpkg build --package-root package --embed-runtime-image-tarball $(RUNTIME) \
		--package-file $(DIST)/function-patchwork-$(ARCH).xpkg
	rm $(RUNTIME)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q function
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	@$(BIN)/python -m compileall -q function
	@touch $@ .venv/.runtime

.venv/.fuzz: .venv/.dev
	$(BIN)/pip install --quiet --editable ".[dev,fuzz]"
	@touch $@

.NOTPARALLEL:
