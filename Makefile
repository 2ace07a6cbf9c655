# Each target installs what it lacks: from conda-forge if micromamba, mamba or conda is on the
# PATH, else with apt. KVERDICT_STACK=conda|apt chooses; KVERDICT_DEPS moves .deps elsewhere.
PRESET ?= release
BUILD ?= build
TARGETS ?= kverdict
JOBS ?= $(shell nproc)

export KVERDICT_BINARY := $(abspath $(BUILD))/kverdict

.PHONY: build run test e2e bench package image docs setup clean
.NOTPARALLEL:

build: setup
	@scripts/build $(PRESET) $(BUILD) $(TARGETS)

run: build
	@scripts/run

test: setup
	@scripts/build $(PRESET) $(BUILD) all
	@scripts/in-stack ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error
	@scripts/in-stack python3 -m pytest -q -n $(JOBS) tests --ignore=tests/e2e

# These tests mostly wait, hence the extra worker. The tests of a file share its cluster.
e2e: build
	@scripts/with-tools scripts/e2e -n $$(($(JOBS) + 1)) --dist loadfile

# make bench ROWS='call/mcm/* core/*' runs only those rows; BENCH=--quick only shows that all run.
bench: setup
	@scripts/build $(PRESET) $(BUILD) benchmarks
	@set -f; bench/run $(BUILD) $(ROWS) $(BENCH)

package: build
	@scripts/in-stack scripts/package $(BUILD) dist

image: build
	@rm -rf $(BUILD)/image-root
	@scripts/image-root $(BUILD) $(BUILD)/image-root
	@scripts/image $(BUILD)/image-root dist

docs: build
	@scripts/with-tools scripts/generate-docs $(KVERDICT_BINARY)

setup:
	@scripts/setup

clean:
	rm -rf $(BUILD)
