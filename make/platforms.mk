# Other CPUs and systems. They use the oldest supported Rust if `.ci/setup arm cross` has fetched it, and otherwise
# your own, which then needs each target from rustup.

OLDEST_RUST := $(wildcard $(TOOLS)/rust-1.93.1)
CROSS_DIR := $(CURDIR)/target/cross
CROSS_ENV := $(if $(OLDEST_RUST),PATH="$(OLDEST_RUST)/bin:$$PATH") CARGO_TARGET_DIR=$(CROSS_DIR)
# Optimising the header's generator and the test frameworks would take longer than they run.
CROSS_CARGO := $(CROSS_ENV) cargo --config profile.dev.build-override.opt-level=0 \
	--config profile.release.build-override.opt-level=0 \
	--config 'profile.dev.package."*".opt-level=0' --config profile.dev.package.libm.opt-level=1
DEMO := target/c_examples/demo
# $(call same_hash,COMMAND): the demo that COMMAND runs ends in the state that it does here on one thread.
same_hash = $(1) --steps 30 | tr -d '\r' | tee target/other-demo.txt | grep -x "$$(cat target/demo-hash.txt)"

ARM := aarch64-unknown-linux-gnu
ARM_QEMU := qemu-aarch64 -L /usr/aarch64-linux-gnu
ARM_CARGO := CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="$(ARM_QEMU)" $(CROSS_CARGO)
ARM_TESTS := kernels saving::versions
DIGEST_TEST := determinism::every_feature --nocapture
ARM_SEEDS ?= 5-5
SAVED_TEST := random_scenes::scenes_go_on_alike --nocapture

STATIC_TARGETS := x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-apple-ios aarch64-linux-android
WINDOWS := x86_64-pc-windows-gnu
WINDOWS_PREFIX := target/stage/$(WINDOWS)
MINGW := x86_64-w64-mingw32-gcc
# conda-forge has no standard library for MinGW, so there it is built from source.
WINDOWS_CARGO := $(if $(OLDEST_RUST),RUSTC_BOOTSTRAP=1 $(CROSS_CARGO) -Zbuild-std,$(CROSS_CARGO))
WINE := WINEPREFIX=$(CROSS_DIR)/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" wine

.PHONY: demo-hash test-old-cpu test-arm test-arm-long test-races test-cross test-wine

demo-hash: library $(DEMO)
	$(DEMO) --steps 30 --threads 1 | grep '^state hash' >target/demo-hash.txt

test-old-cpu: demo-hash
	$(call same_hash,$(DEMO) --threads 2)
	$(call same_hash,$(DEMO) --threads 8)
	$(call same_hash,qemu-x86_64 -cpu Nehalem $(DEMO))
	grep -x 'back end sse2' target/other-demo.txt

# The demo links the tests' build of the library, so it also compares debug with release, and one Rust with another.
test-arm: test-old-cpu
	$(ARM_CARGO) test --locked --target $(ARM) --test engine -- --list >target/arm-tests.txt
	for topic in $(ARM_TESTS); do grep -q "^$$topic::" target/arm-tests.txt || { echo "no $$topic tests"; exit 1; }; done
	$(ARM_CARGO) test --locked --target $(ARM) --test engine -- $(ARM_TESTS:=::)
	$(CARGO) test --test engine -- $(DIGEST_TEST) | grep '^digest' >target/digest.txt
	$(ARM_CARGO) test --locked --target $(ARM) --test engine -- $(DIGEST_TEST) | grep -x "$$(cat target/digest.txt)"
	$(ARM_CARGO) build --locked --lib --test engine --target $(ARM)
	aarch64-linux-gnu-gcc -std=c99 $(CFLAGS) -Iinclude c_examples/demo.c $(CROSS_DIR)/$(ARM)/debug/libkeel.a \
		-lm -o $(CROSS_DIR)/demo-arm
	$(call same_hash,$(ARM_QEMU) $(CROSS_DIR)/demo-arm)
	grep -x 'back end neon' target/other-demo.txt

# Also the random scenes, each saved at some step and run on. Their checksums must be those of this CPU.
test-arm-long:
	$(ARM_CARGO) test --locked --target $(ARM) --test engine -- determinism::
	KEEL_SEEDS=$(ARM_SEEDS) $(CARGO) test --test engine -- $(SAVED_TEST) | grep '^checksums' >target/checksums.txt
	KEEL_SEEDS=$(ARM_SEEDS) $(ARM_CARGO) test --locked --target $(ARM) --test engine -- $(SAVED_TEST) \
		| grep '^checksums' | diff target/checksums.txt -

# ThreadSanitizer must see into the standard library's locks, so that is built from source.
RACE_TEST := RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zsanitizer=thread --cfg keel_only_avx2" $(CROSS_CARGO) -Zbuild-std \
	test -p keel-physics --locked --target x86_64-unknown-linux-gnu
test-races:
	$(RACE_TEST) --test hardening --test engine -- threads batch every_feature --skip a_thousand

test-cross: $(STATIC_TARGETS:%=static/%) test-wine

# The shared libraries need each system's own linker.
static/%:
	$(CROSS_CARGO) rustc -p keel-c --locked --lib $(PROFILE_OPTION) --crate-type staticlib --target $* -- --print native-static-libs

# This stages the DLL too, so `make package` then includes it.
test-wine: demo-hash
	$(WINDOWS_CARGO) build --locked --lib $(PROFILE_OPTION) --target $(WINDOWS)
	packaging/install.sh $(WINDOWS) $(CROSS_DIR)/$(WINDOWS)/$(PROFILE) $(WINDOWS_PREFIX)
	$(MINGW) -std=c99 $(CFLAGS) -I$(WINDOWS_PREFIX)/include c_examples/demo.c $(WINDOWS_PREFIX)/lib/libkeel.dll.a \
		-static -pthread -o $(CROSS_DIR)/demo.exe
	$(MINGW) -shared tests/install/wine_random.c -ladvapi32 -o $(CROSS_DIR)/bcryptprimitives.dll
	cp $(WINDOWS_PREFIX)/bin/keel.dll $(CROSS_DIR)
	$(call same_hash,$(WINE) $(CROSS_DIR)/demo.exe --threads 2)
