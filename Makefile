# `make run` and `make test` need only Python 3.11 or later, make and a C compiler.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# cython-lint looks for pycodestyle on PATH.
lint: export PATH := $(abspath $(BIN)):$(PATH)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
BUILD := $(PIP) --no-build-isolation --editable .
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)

BUILD_INPUTS := setup.py $(shell find core protos -name '*.pyx' -o -name '*.pxd' -o -name '*.h' -o -name '*.proto')

.PHONY: run install dev test lint format clean

run: install ## Serve on loopback; pass flags in ARGS
	$(BIN)/inarow serve $(ARGS)

install: $(VENV)/.built ## Build the core for this machine, and put `inarow` in .venv/bin

dev: $(VENV)/.built-all $(VENV)/.dev ## The same for every CPU, with the test, lint and benchmark tools

test: dev ## Run the tests that need nothing but Python
	$(BIN)/python -m pytest -m 'not external and not slow' $(ARGS)

lint: dev ## Run ruff, cython-lint, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter %.pyx %.pxd,$(BUILD_INPUTS)) $(wildcard tuning/*/*.pyx tuning/*/*.pxd)
	$(BIN)/mypy
	$(BIN)/lint-imports

format: dev ## Format the Python code
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

clean: ## Remove the environment and everything built
	rm -rf $(VENV) build dist *.egg-info
	find core protos service tuning \( -name '*.so' -o -name '*.binpb' -o -name '*_pb2*' \) -type f -delete

$(VENV)/.created: constraints.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade setuptools Cython grpcio-tools mypy-protobuf
	touch $@

$(VENV)/.built: $(VENV)/.created $(BUILD_INPUTS)
	@echo 'Compiling the core for this machine; the first time takes about a minute.'
	INAROW_CPU_BUILDS=$${INAROW_CPU_BUILDS:-native} $(BUILD)
	rm -f $(VENV)/.built-all
	touch $@

$(VENV)/.built-all: $(VENV)/.created $(BUILD_INPUTS)
	@echo 'Compiling the core for every CPU; the first time takes a few minutes.'
	$(BUILD)
	touch $@ $(VENV)/.built

$(VENV)/.dev: $(VENV)/.created requirements-dev.txt
	$(PIP) -r requirements-dev.txt
	touch $@

include $(wildcard make/*.mk)
