# Installing and packaging. `.ci/setup install` and .ci/setup-unity install what `make test-install` needs.

PREFIX ?= /usr/local
HOST = $(shell $(CARGO) -vV 2>/dev/null | sed -n 's/^host: //p')

.PHONY: command install package test-install print-csc test-snippets

# For these, the one run of Cargo that builds the library builds the keel command too.
command install package: PROFILE_OPTION += --workspace --bins
command: library

# The C compiler names the system, since root may have no cargo: `make command && sudo make -o library install`.
install: library
	packaging/install.sh "$$($(CC) -dumpmachine | sed 's/darwin.*/darwin/; s/mingw32/windows-gnu/; s/linux$$/linux-gnu/')" \
		"$(LIB_DIR)" "$(DESTDIR)$(PREFIX)"

package: library
	rm -rf target/stage/$(HOST)
	packaging/install.sh $(HOST) "$(LIB_DIR)" target/stage/$(HOST)
	packaging/package.sh

test-install: package
	tests/install/run.sh $(ROUTES)

print-csc:
	@echo $(CSC)

# The manual's blocks in one language, joined, are a program.
target/snippets/%.c: docs/%.md
	@mkdir -p $(@D)
	tests/install/snippets.sh c $< >$@

target/snippets/%.cpp: docs/%.md
	@mkdir -p $(@D)
	tests/install/snippets.sh cpp $< >$@

test-snippets: library target/snippets/c-and-cpp.c target/snippets/c-and-cpp.cpp
	$(CC) -std=c99 $(WARNINGS) -Iinclude target/snippets/c-and-cpp.c -o target/snippets/c $(LINK)
	$(CXX) -std=c++17 $(WARNINGS) -Iinclude target/snippets/c-and-cpp.cpp -o target/snippets/cpp $(LINK)
	target/snippets/c | grep 'y = 0.50'
	target/snippets/cpp | grep 'y = 0.50'
