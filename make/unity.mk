# The Unity package. `make bindings` needs only Rust; `make test-unity` also needs what .ci/setup-unity installs.
# `make test-unity ONLY=word` runs the tests whose names contain that word.

UNITY_OUT := target/unity
BINDINGS := unity/Runtime/Core/Native.g.cs
DROP_IN := unity/Runtime/Unity/DropIn/Physics.g.cs

.PHONY: bindings unity-generated unity-fresh unity-native test-unity

unity-generated:
	$(CARGO) run -q --manifest-path tests/unity/bindgen/Cargo.toml --target-dir target/bindgen -- src/ffi $(UNITY_OUT)

bindings: unity-generated
	cp $(UNITY_OUT)/Native.g.cs $(BINDINGS)
	tests/unity/drop-in.sh >$(DROP_IN)
	tests/unity/meta.sh write

DOTNET ?= $(firstword $(wildcard $(TOOLS)/dotnet/lib/dotnet/dotnet) dotnet)
export DOTNET_CLI_TELEMETRY_OPTOUT := 1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT := 1
# `--list-sdks` prints lines such as "8.0.408 [/usr/share/dotnet/sdk]".
DOTNET_SDK = $(shell $(DOTNET) --list-sdks | sed -n 's/^\(8\.[^ ]*\) \[\(.*\)\]/\2\/\1/p' | tail -n 1)
# Unity's language version and class library, and its leave for fields that only the Inspector assigns.
CSC = $(DOTNET) $(DOTNET_SDK)/Roslyn/bincore/csc.dll -nologo -noconfig -nostdlib -langversion:9 -optimize -warnaserror -nowarn:649 \
	-r:$(DOTNET_SDK)/../../packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll
sources = $(shell find $(1) -name '*.cs' | sort)
compile = @echo csc $@; mkdir -p $(@D); \
	$(CSC) $(1) -out:$@ $(addprefix -r:,$(filter %.dll,$^)) $(filter %.cs,$^)

# Each assembly is given only what its .asmdef allows it.
$(UNITY_OUT)/Keel.Core.dll: $(call sources,unity/Runtime/Core)
	$(call compile,-t:library -unsafe)

$(UNITY_OUT)/UnityEngine.dll: $(call sources,tests/unity/UnityEngine)
	$(call compile,-t:library)

$(UNITY_OUT)/Keel.Unity.dll: $(call sources,unity/Runtime/Unity) $(UNITY_OUT)/Keel.Core.dll $(UNITY_OUT)/UnityEngine.dll
	$(call compile,-t:library)

UNITY_LIBRARIES := $(addprefix $(UNITY_OUT)/,Keel.Core.dll Keel.Unity.dll UnityEngine.dll)

$(UNITY_OUT)/UnityEditor.dll: $(call sources,tests/unity/UnityEditor) $(UNITY_OUT)/UnityEngine.dll
	$(call compile,-t:library)

$(UNITY_OUT)/Keel.Editor.dll: $(call sources,unity/Editor) $(UNITY_LIBRARIES) $(UNITY_OUT)/UnityEditor.dll
	$(call compile,-t:library)

# Each of the manual's C# blocks is a file of its own.
$(UNITY_OUT)/Keel.Samples.dll: $(call sources,unity/Samples~) $(wildcard docs/unity*.md) $(UNITY_LIBRARIES)
	@rm -f $(UNITY_OUT)/snippet*.cs
	@awk '/^```/ { file = /csharp/ ? "$(UNITY_OUT)/snippet" NR ".cs" : ""; next } file { print > file }' docs/unity*.md
	$(call compile,-t:library $(UNITY_OUT)/snippet*.cs)

$(UNITY_OUT)/Keel.Tests.exe: $(call sources,tests/unity/Tests) $(UNITY_LIBRARIES) \
		$(addprefix $(UNITY_OUT)/,Keel.Samples.dll Keel.Editor.dll UnityEditor.dll)
	$(call compile,-unsafe)
	cp tests/unity/Keel.Tests.runtimeconfig.json $(UNITY_OUT)

# The tests' libkeel is the static library with its allocations counted, and with the C side of each test beside it.
COUNTED := malloc calloc realloc posix_memalign free
unity-native: library unity-generated
	$(CC) -std=c99 $(WARNINGS) $(CFLAGS) -shared -fPIC -Iinclude -I$(UNITY_OUT) tests/unity/native/*.c -o $(UNITY_OUT)/libkeel.so \
		$$(grep -o 'keel_[a-z0-9_]*(' $(BINDINGS) | sort -u | sed 's/^/-Wl,-u,/; s/($$//') $(COUNTED:%=-Wl,--wrap=%) \
		$(LIB_DIR)/libkeel.a -lm -pthread -ldl
	LEAVES=$(CURDIR)/$(UNITY_OUT)/leaves.rs rustc --edition 2024 tests/unity/native/layout.rs -o $(UNITY_OUT)/layout \
		--extern keel=$(LIB_DIR)/libkeel.rlib -L $(LIB_DIR)/deps
	$(UNITY_OUT)/layout >$(UNITY_OUT)/rust-layout.txt

unity-fresh: unity-generated
	@cmp -s $(UNITY_OUT)/Native.g.cs $(BINDINGS) || { echo '$(BINDINGS) is stale: run `make bindings`'; exit 1; }
	@tests/unity/drop-in.sh | cmp -s - $(DROP_IN) || { echo '$(DROP_IN) is stale: run `make bindings`'; exit 1; }
	tests/unity/meta.sh check

test-unity: unity-fresh $(UNITY_OUT)/Keel.Tests.exe unity-native
	cd $(UNITY_OUT) && LD_LIBRARY_PATH=. KEEL_CSC="$(CSC)" mono Keel.Tests.exe $(ONLY)
	cd $(UNITY_OUT) && LD_LIBRARY_PATH=. $(DOTNET) Keel.Tests.exe $(ONLY)
