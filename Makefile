# `make demo` and `make test` need only Rust, make and a C/C++ compiler.

CARGO ?= cargo
WARNINGS := -Wall -Wextra -pedantic -Werror
# Without contraction the examples compute the same inputs, and so the same state hash, on every CPU.
CFLAGS ?= -O2 -ffp-contract=off
CXXFLAGS ?= -O2 -ffp-contract=off
# `release` or `debug`: the build of the library that C programs link.
PROFILE ?= release
PROFILE_OPTION := $(if $(filter release,$(PROFILE)),--release)
LIB_DIR := $(CURDIR)/target/$(PROFILE)
LINK := -L$(LIB_DIR) -Wl,-rpath,$(LIB_DIR) -lkeel -lm -pthread

# Where .ci/setup puts the tools that Debian lacks.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/keel
export PATH := $(if $(wildcard $(TOOLS)/node),$(TOOLS)/node/bin:)$(PATH):$(TOOLS)/lint/bin

ifeq ($(shell uname -s),Darwin)
SHARED_LIBRARY := $(LIB_DIR)/libkeel.dylib
EXPORTS := nm -gU $(SHARED_LIBRARY)
else
SHARED_LIBRARY := $(LIB_DIR)/libkeel.so
EXPORTS := nm -D --defined-only $(SHARED_LIBRARY)
SYSTEM_TESTS := test-process
endif

HEADERS := $(wildcard include/*.* include/keel/* c_examples/common/* tests/*/*.h)
programs = $(patsubst %,target/%,$(basename $(wildcard $(1)/*.c $(1)/*.cpp)))
EXAMPLES := $(call programs,c_examples)
C_TESTS := $(call programs,tests/c)

.PHONY: library examples demo test test-rust test-random-scenes test-c header bench-peers

library:
	$(CARGO) build --lib $(PROFILE_OPTION)

target/%: %.c $(HEADERS) | library
	@mkdir -p $(@D)
	$(CC) -std=c99 $(WARNINGS) $(CFLAGS) -Iinclude $< -o $@ $(LINK)

target/%: %.cpp $(HEADERS) | library
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(CXXFLAGS) -Iinclude $< -o $@ $(LINK)

WRAPPER_TESTS := $(filter target/tests/c/wrapper%,$(C_TESTS))
$(WRAPPER_TESTS): CXXFLAGS += -fno-exceptions -fno-rtti

examples: library $(EXAMPLES)

demo: library target/c_examples/demo
	KEEL_REPLAY=target/demo.html target/c_examples/demo

test: test-rust test-header test-wrapper test-c test-examples test-snippets $(SYSTEM_TESTS)

test-rust:
	$(CARGO) test

# `SEEDS=a-b` picks the scenes. `SEEDS=a` describes one, and says what broke each law and when.
SEEDS ?= 1-200
test-random-scenes:
	KEEL_SEEDS=$(SEEDS) $(CARGO) test $(PROFILE_OPTION) --test engine random_scenes:: -- --show-output

test-c: library $(C_TESTS)
	@set -e; for program in $(C_TESTS); do echo $$program; $$program; done

header:
	KEEL_UPDATE_HEADER=1 $(CARGO) test --test engine header

# Needs clang and Embree 3. The first run builds the peers, which takes some minutes.
REFEREE := $(CURDIR)/target/peers/release/referee
JUDGE := benches/peers/judge.py $(REFEREE)
bench-peers: library
	cd benches/peers && KEEL_DIR=$(CURDIR) CARGO_TARGET_DIR=$(CURDIR)/target/peers $(CARGO) build --release --features keel
	@missed=0; for suite in quality "speed --mean 2.2 --each 1.2" "games --mean 1 --each 0.7" "speed --threads 2" \
		"query --mean 2 --each 1.5 --embree 1"; do \
		echo "== $$suite"; python3 $(JUDGE) $$suite || missed=1; done; \
		echo "== cars"; $(dir $(REFEREE))cars || missed=1; exit $$missed

include $(wildcard make/*.mk)
