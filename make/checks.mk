# Checks of the source, the header and the built library. `.ci/setup lint` installs their tools.

PYTHON_FILES = $(shell git ls-files '*.py')
SHELL_FILES = $(shell git ls-files '*.sh' .ci)
STRICT_HEADER := $(WARNINGS) -Wconversion -Wshadow -Iinclude -fsyntax-only

.PHONY: lint test-header test-wrapper test-process test-inlining test-miri test-abi record-abi

lint:
	$(CARGO) fmt --all --check
	ruff check $(PYTHON_FILES)
	ruff format --check $(PYTHON_FILES)
	mypy --strict --cache-dir target/mypy $(PYTHON_FILES)
	shellcheck $(SHELL_FILES)
	actionlint .github/workflows/*.yml
	$(CARGO) check --locked
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings

target/declared.txt: include/keel.h
	@mkdir -p $(@D)
	@$(CC) -E -P $< | grep -o 'keel_[a-z0-9_]*(' | tr -d '(' | sort >$@

# cbindgen silently leaves out a function that a macro makes, so the header is compared with the library itself.
test-header: library target/declared.txt
	$(CC) -std=c99 $(STRICT_HEADER) -Wpadded -Wstrict-prototypes -x c include/keel.h
	$(CXX) -std=c++11 $(STRICT_HEADER) -Wpadded -x c++ include/keel.h
	$(CC) -std=c99 $(STRICT_HEADER) -include tests/c/host_macros.h -x c include/keel.h
	@$(EXPORTS) | awk '{ sub(/^_/, "", $$NF); print $$NF }' | sort >target/exported.txt
	test -s target/declared.txt && diff target/declared.txt target/exported.txt
	@for name in $$(grep -owE '(keel_|KEEL_|Keel[A-Z])[A-Za-z0-9_]*' docs/from-jolt.md); do \
		grep -qw $$name include/keel.h || { echo "docs/from-jolt.md names $$name, which keel.h lacks"; exit 1; }; done

# $(call names_every_function,COMMAND,COMPLAINT): fails, naming each function of keel.h that COMMAND does not print.
names_every_function = $(1) | grep -ow '_\{0,1\}keel_[a-z0-9_]*' | sed 's/^_//' | sort -u | comm -13 - target/declared.txt | \
	awk '{ print $$0 ": $(strip $(2))" } END { exit NR != 0 }'

# Defining KEEL_H leaves out the declarations. A method that no test uses is not compiled, so it imports nothing.
test-wrapper: target/declared.txt $(WRAPPER_TESTS)
	test -s target/declared.txt
	$(CXX) -std=c++17 $(STRICT_HEADER) -fno-exceptions -fno-rtti -x c++ include/keel.hpp
	@$(call names_every_function,$(CXX) -std=c++17 -E -P -DKEEL_H -x c++ include/keel.hpp,keel.hpp does not call it)
	@$(call names_every_function,nm -u $(WRAPPER_TESTS),no test in tests/c/wrapper*.cpp reaches it)

# These read /proc and glibc's heap. The second opens the library itself, so it must not be linked to it.
target/tests/process/reload: LINK := -ldl -pthread
test-process: library $(call programs,tests/process)
	target/tests/process/dead_worlds
	target/tests/process/crowd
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
