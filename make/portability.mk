# Each target builds a further copy of the core under build/, and runs its tests on that.
CORE_TESTS = tests/core -m 'not external and not slow' $(ARGS)
COMPILER ?= clang

.PHONY: test-compiler test-arm64

test-compiler: dev ## Test the core as another compiler builds it: make test-compiler COMPILER=gcc-10
	CC='$(COMPILER)' CPPFLAGS=-Wno-unused-function \
		$(BIN)/python setup.py --quiet build --build-base $(OTHER) --build-lib $(OTHER)/lib
	PYTHONPATH=$(OTHER)/lib $(BIN)/python -c '$(call REQUIRE_CORE_IN,$(OTHER))'
	PYTHONPATH=$(OTHER)/lib $(BIN)/python -m pytest $(CORE_TESTS)

OTHER = $(CURDIR)/build/compilers/$(notdir $(lastword $(COMPILER)))
REQUIRE_CORE_IN = import inarow_core as core; assert core.__file__.startswith("$(1)")

# The compiler runs natively. Only Debian's Python for ARM, unpacked here, is emulated.
ARM := $(CURDIR)/build/arm64
ARM_SUITE := bookworm
ARM_VERSION := 3.11
ARM_PACKAGES := bitbully-databases hypothesis numpy open-spiel protobuf pytest pytest-asyncio renju sgfmill

test-arm64: dev $(ARM)/python ## Test the core on ARM64 under qemu; docs/building.md says what it needs
	CC=aarch64-linux-gnu-gcc LDSHARED='aarch64-linux-gnu-gcc -shared' \
	CPPFLAGS='-I$(ARM)/root/usr/include/python$(ARM_VERSION) -idirafter $(ARM)/root/usr/include' \
	SETUPTOOLS_EXT_SUFFIX=.so INAROW_CPU_BUILDS= \
		$(BIN)/python setup.py --quiet build --build-base $(ARM) --build-lib $(ARM)/lib
	$(ARM)/python -m pytest $(CORE_TESTS)

$(ARM)/python: constraints.txt | dev
	rm -rf $(ARM) && mkdir -p $(ARM)
	mmdebstrap --quiet --variant=extract --architectures=arm64 \
		--include=libpython3-dev,libstdc++6,python3 $(ARM_SUITE) $(ARM)/root
	$(PIP) --target $(ARM)/packages --only-binary :all: --python-version $(ARM_VERSION) \
		--platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 $(ARM_PACKAGES)
	printf '%s\n' '#!/bin/sh' \
		'export PYTHONHOME=$(ARM)/root/usr PYTHONPATH=$(ARM)/lib:$(ARM)/packages' \
		'exec qemu-aarch64-static -L $(ARM)/root -0 "$$0" $(ARM)/root/usr/bin/python$(ARM_VERSION) "$$@"' > $@
	chmod +x $@
