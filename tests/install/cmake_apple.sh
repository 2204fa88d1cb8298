#!/bin/bash
# Configures Keel's CMake files for Apple's systems, in the current folder. No Mac is needed: stand-ins for cargo and
# lipo write the names of their targets in place of code, so this checks what would be built and linked, and no more.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

mkdir tools MacOSX.sdk
cat >tools/cargo <<'END'
#!/bin/sh
while [ $# != 0 ]; do
    case $1 in --target-dir) folder=$2 ;; --target) target=$2 ;; esac
    shift
done
mkdir -p "$folder/$target/release" && echo "$target" >"$folder/$target/release/libkeel.a"
END
cat >tools/lipo <<'END'
#!/bin/sh
[ "$1 $2" = "-create -output" ] && output=$3 && shift 3 && cat "$@" >"$output"
END
chmod +x tools/*

# configure HOW_TO_GET_KEEL PROPERTY OPTION...: writes that property of keel::keel to build/property.
configure() {
    rm -rf build
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(game C)
$1
get_target_property(value keel::keel $2)
list(GET value 0 first)
file(WRITE "\${CMAKE_BINARY_DIR}/property" "\${first}")
END
    cmake -S . -B build -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_C_COMPILER_FORCED=ON -DCMAKE_INSTALL_NAME_TOOL=/bin/false \
        "-DCMAKE_OSX_SYSROOT=$PWD/MacOSX.sdk" "-DKEEL_CARGO=$PWD/tools/cargo" "-DKEEL_LIPO=$PWD/tools/lipo" \
        "${@:3}" >log 2>&1
}

same() {
    [ "$1" = "$2" ] || { echo "got '$1', and not '$2'" >&2; exit 1; }
}

from_source="add_subdirectory(\"$root\" keel)"

# links RUST_TARGETS OPTION...: the archive that a game would link has those targets.
links() {
    configure "$from_source" INTERFACE_LINK_LIBRARIES "${@:2}" || { cat log; exit 1; }
    cmake --build build --target keel_cargo >/dev/null
    same "$(xargs <"$(cat build/property)")" "$1"
}

links aarch64-apple-darwin -DCMAKE_OSX_ARCHITECTURES=arm64
links x86_64-apple-darwin -DCMAKE_OSX_ARCHITECTURES=x86_64
links aarch64-apple-ios -DCMAKE_OSX_ARCHITECTURES=arm64 -DKEEL_RUST_TARGET=aarch64-apple-ios
links "aarch64-apple-darwin x86_64-apple-darwin" "-DCMAKE_OSX_ARCHITECTURES=\$(ARCHS_STANDARD)"
links "x86_64-apple-darwin aarch64-apple-darwin" "-DCMAKE_OSX_ARCHITECTURES=x86_64;arm64"

# A build that changes nothing leaves the joined archive alone.
touch -d @1000 "$(cat build/property)"
cmake --build build --target keel_cargo >/dev/null
same "$(stat -c %Y "$(cat build/property)")" 1000

# With no architecture named, this is a cross build for a target that is not known.
if configure "$from_source" INTERFACE_LINK_LIBRARIES; then exit 1; fi
grep -F 'set KEEL_RUST_TARGET' log >/dev/null

mkdir -p prefix/include prefix/lib/cmake/keel
cp "$root"/packaging/*.cmake prefix/lib/cmake/keel
touch prefix/lib/libkeel.0.dylib
ln -s libkeel.0.dylib prefix/lib/libkeel.dylib
configure "find_package(keel REQUIRED)" IMPORTED_SONAME "-DCMAKE_PREFIX_PATH=$PWD/prefix"
same "$(cat build/property)" @rpath/libkeel.0.dylib
configure "find_package(keel REQUIRED)" IMPORTED_LOCATION "-DCMAKE_PREFIX_PATH=$PWD/prefix"
same "$(cat build/property)" "$(pwd -P)/prefix/lib/libkeel.0.dylib"
