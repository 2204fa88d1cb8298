# The `keel` command. With --workspace its dependencies take the features that the library's tests give them, so the
# library is not built again.

.PHONY: test-cli bench-cli

test: test-cli

test-cli:
	$(CARGO) test --locked --workspace --test cli

bench-cli:
	$(CARGO) bench --package keel-cli --bench rays
