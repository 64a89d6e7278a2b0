# A wheel of the server serves one version of Python, on this system and kind of processor.
DIST ?= dist
DIST_PYTHONS ?= $(BIN)/python
UNTAGGED := build/wheels

.PHONY: dist

# Newer versions of pip give only the second of these to a build environment.
dist: export PIP_CONSTRAINT := $(CURDIR)/constraints.txt
dist: export PIP_BUILD_CONSTRAINT := $(CURDIR)/constraints.txt
dist: export INAROW_CPU_BUILDS :=
# auditwheel looks for patchelf on PATH.
dist: export PATH := $(abspath $(BIN)):$(PATH)
dist: $(VENV)/.created $(BUF) ## Make what a release would publish, in dist/ (needs Node)
	rm -rf $(UNTAGGED)
	$(PIP) build
	$(BIN)/python -m build --outdir $(DIST) clients/python
	$(BIN)/python -m build --outdir $(DIST) --sdist
	for python in $(DIST_PYTHONS); do \
		$(BIN)/python -m pip --python $$python wheel --quiet --no-deps --no-cache-dir \
			--wheel-dir $(UNTAGGED) $(DIST)/inarow-$(VERSION).tar.gz || exit; \
	done
ifeq ($(shell uname),Linux)
	$(PIP) auditwheel patchelf
	$(BIN)/auditwheel repair --strip --wheel-dir $(DIST) $(UNTAGGED)/*.whl
else
	cp $(UNTAGGED)/*.whl $(DIST)
endif
	cd clients/typescript && npm pack --silent --pack-destination $(abspath $(DIST))
