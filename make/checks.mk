# Checks of the source, the header and the built library. `.ci/setup lint` installs their tools.

PYTHON_FILES = $(shell git ls-files '*.py')
SHELL_FILES = $(shell git ls-files '*.sh' .ci)
STRICT_HEADER := $(WARNINGS) -Wconversion -Wshadow -Iinclude -fsyntax-only

.PHONY: lint test-header test-process test-inlining test-miri test-abi record-abi

lint:
	$(CARGO) fmt --check
	ruff check $(PYTHON_FILES)
	ruff format --check $(PYTHON_FILES)
	mypy --strict --cache-dir target/mypy $(PYTHON_FILES)
	shellcheck $(SHELL_FILES)
	actionlint .github/workflows/*.yml
	$(CARGO) check --locked
	$(CARGO) clippy --locked --all-targets --all-features -- -D warnings

# cbindgen silently leaves out a function that a macro makes, so the header is compared with the library itself.
test-header: library
	$(CC) -std=c99 $(STRICT_HEADER) -Wpadded -Wstrict-prototypes -x c include/keel.h
	$(CXX) -std=c++11 $(STRICT_HEADER) -Wpadded -x c++ include/keel.h
	$(CXX) -std=c++17 $(STRICT_HEADER) -fno-exceptions -fno-rtti -x c++ include/keel.hpp
	@$(CC) -E -P include/keel.h | grep -o 'keel_[a-z0-9_]*(' | tr -d '(' | sort >target/declared.txt
	@$(EXPORTS) | awk '{ sub(/^_/, "", $$NF); print $$NF }' | sort >target/exported.txt
	test -s target/declared.txt && diff target/declared.txt target/exported.txt

# These read /proc and glibc's heap. The second opens the library itself, so it must not be linked to it.
target/tests/process/reload: LINK := -ldl -pthread
test-process: library target/tests/process/leaks target/tests/process/reload
	GLIBC_TUNABLES=glibc.malloc.tcache_count=0 target/tests/process/leaks
	target/tests/process/reload $(SHARED_LIBRARY)

# An intrinsic with a symbol of its own was called from code compiled without AVX2: right, but thirty times slower.
test-inlining: library
	@nm -C $(SHARED_LIBRARY) >target/symbols.txt
	@grep -q ' keel::' target/symbols.txt || { echo "the library is stripped, so it cannot be checked"; exit 1; }
	! grep 'core_arch.*_mm256' target/symbols.txt

# It needs nightly Rust: `.ci/setup miri`.
test-miri:
	$(CARGO) +nightly miri test --test miri

test-abi:
	python3 -m unittest discover -q -s tests/abi
	python3 tests/abi/abi.py check

record-abi:
	python3 tests/abi/abi.py record
