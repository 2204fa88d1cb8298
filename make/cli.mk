# The `keel` command. With --workspace its dependencies take the features that the library's tests give them, so the
# library is not built again.

.PHONY: test-cli lint-cli bench-cli

test: test-cli
lint: lint-cli

test-cli:
	$(CARGO) test --locked --workspace --test cli

lint-cli:
	$(CARGO) fmt --check --package keel-cli
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings

bench-cli:
	$(CARGO) bench --package keel-cli --bench rays
