# The front door. CMake does the building.

BUILD ?= build
PREFIX ?= /usr/local
SOAK_ROUNDS ?= 100000
JOBS ?= $(shell nproc)

# Debian's names for what the library needs, and for what its tests need besides.
BUILD_PACKAGES := cmake libffi-dev opencl-c-headers
PACKAGING_PACKAGES := dpkg-dev file
TEST_PACKAGES := clang-format g++ gfortran pkg-config libopenmpi-dev openmpi-bin
TEST_PACKAGES += clinfo mesa-opencl-icd ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
TEST_PACKAGES += $(PACKAGING_PACKAGES) git
TEST_PACKAGES += libamdhip64-dev
TEST_PACKAGES += clang-15 clang-tools-15 lld-15 libomp-15-dev clang-16 clang-tools-16 lld-16 libhsa-runtime-dev rocm-device-libs
TEST_PACKAGES += valgrind

TOOLS := $(abspath $(BUILD))/lint
LINT_VERSION := 2.12.2

# With these flags the linters, the tests and the shared library share one compilation of each package.
export GOFLAGS := $(GOFLAGS) -trimpath -buildmode=pie
export PATH := $(PATH):$(TOOLS)/bin

.PHONY: library all run test conformance soak lint install package release clean configure build-packages test-packages

library: configure
	cmake --build $(BUILD) --target ceedgo_library

all: test-packages configure
	cmake --build $(BUILD) --parallel $(JOBS)

run: configure
	cmake --build $(BUILD) --target poisson
	$(BUILD)/examples/c/poisson

test: all lint
	go test ./...
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

conformance: library
	@tools/need-packages pocl-opencl-icd clinfo clpeak clblast-tests
	tools/conformance $(BUILD)

# A long run of the soak test, with the library built for Go's race detector.
soak: test-packages
	cmake -S . -B $(BUILD)/race -DCEEDGO_GO_FLAGS=-race -DCEEDGO_SOAK_ROUNDS=$(SOAK_ROUNDS)
	GOFLAGS= cmake --build $(BUILD)/race --target soak.build
	ctest --test-dir $(BUILD)/race --tests-regex '^soak$$' --verbose

# Compiling golangci-lint takes minutes, so a built one comes first.
lint: test-packages
	command -v golangci-lint >/dev/null || \
	  micromamba create --yes --quiet --prefix $(TOOLS) --channel conda-forge golangci-lint=$(LINT_VERSION) 2>/dev/null || \
	  GOBIN=$(TOOLS)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
	go vet ./...
	golangci-lint run
	git ls-files '*.c' '*.h' '*.cpp' '*.hpp' ':!include/ceedf.h' ':!include/ceed/fortran.h' | xargs clang-format --dry-run -Werror

install: release
	cmake --install $(BUILD)/release --prefix $(PREFIX)

package: release
	@tools/need-packages $(PACKAGING_PACKAGES)
	cd $(BUILD)/release && cpack

release: build-packages
	cmake -S . -B $(BUILD)/release -DCEEDGO_TESTS=OFF
	cmake --build $(BUILD)/release

clean:
	rm -rf $(BUILD)

configure: build-packages
	cmake -S . -B $(BUILD)

build-packages:
	@tools/need-packages $(BUILD_PACKAGES)

test-packages:
	@tools/need-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@tools/unpack-packages $(BUILD)/libomp-16 libomp-16-dev libomp5-16
