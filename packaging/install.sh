#!/bin/sh
# Lays out one target's libraries, the headers, the pkg-config and CMake files, and the keel command if that has been
# built. The result can be moved.
#
#     packaging/install.sh RUST_TARGET BUILD_FOLDER PREFIX
#
# For another CPU's Linux, set CC, LD and OBJCOPY to its tools.
set -eu
[ $# = 3 ] || { echo "usage: $0 RUST_TARGET BUILD_FOLDER PREFIX" >&2; exit 2; }
target=$1 build=$2 prefix=$3
root=$(dirname "$0")/..
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
# It changes only if the interface loses or alters something, which tests/abi forbids.
abi=0
lib=$prefix/lib
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Cargo's archive exposes all of Rust's standard library, and so clashes with any other Rust library in a program.
# Joining it into one object lets every symbol but Keel's be made local. Cargo's shared library has no soname.
install_linux() {
    grep -o 'keel_[a-z0-9_]*(' "$root/include/keel.h" | tr -d '(' | sort -u >"$work/exports"
    sed 's/^/--require-defined=/' "$work/exports" >"$work/roots"
    "${LD:-ld}" -r --gc-sections --force-group-allocation --strip-debug "@$work/roots" "$build/libkeel.a" -o "$work/keel.o"
    "${OBJCOPY:-objcopy}" --keep-global-symbols="$work/exports" -R .llvmbc -R .llvmcmd "$work/keel.o"
    # ld leaves the imports of the code that it dropped, and makes the weak ones strong. Rust's names stay, for profilers.
    "${OBJCOPY:-objcopy}" --strip-unneeded --wildcard -K '_ZN*' -K '_R*' "$work/keel.o"
    ar rcsD "$work/libkeel.a" "$work/keel.o"
    "${CC:-cc}" -shared "$work/keel.o" -o "$work/libkeel.so" -pthread -ldl -lm \
        "-Wl,-soname,libkeel.so.$abi,--gc-sections,--as-needed,-z,defs,-z,relro,-z,now,-z,noexecstack,-Bsymbolic"
    install -m 644 "$work/libkeel.a" "$lib"
    install "$work/libkeel.so" "$lib/libkeel.so.$version"
    ln -sf "libkeel.so.$version" "$lib/libkeel.so.$abi"
    ln -sf "libkeel.so.$abi" "$lib/libkeel.so"
}

install_macos() {
    install -m 644 "$build/libkeel.a" "$lib"
    install "$build/libkeel.dylib" "$lib/libkeel.$abi.dylib"
    install_name_tool -id "@rpath/libkeel.$abi.dylib" "$lib/libkeel.$abi.dylib"
    codesign --force --sign - "$lib/libkeel.$abi.dylib"
    ln -sf "libkeel.$abi.dylib" "$lib/libkeel.dylib"
}

install_windows() {
    mkdir -p "$prefix/bin"
    cp "$build/keel.dll" "$prefix/bin"
    cp "$build/$1" "$build/$2" "$lib"
}

mkdir -p "$prefix/include/keel" "$lib/pkgconfig" "$lib/cmake/keel"
archive=libkeel.a
windows_libraries="-lntdll -luserenv -lws2_32 -ldbghelp"
case $target in
*-android*) system="-ldl -llog -lm"; cp "$build/libkeel.a" "$build/libkeel.so" "$lib" ;;
*-linux-*) system="-pthread -ldl -lm"; install_linux ;;
*-darwin) system="-lm"; install_macos ;;
*-ios*) system="-lm"; cp "$build/libkeel.a" "$lib" ;;
*-windows-msvc) system=$windows_libraries archive=keel.lib; install_windows keel.lib keel.dll.lib ;;
*-windows-gnu*) system=$windows_libraries; install_windows libkeel.a libkeel.dll.a ;;
*) echo "$0: no layout is known for $target" >&2; exit 1 ;;
esac

for command in keel keel.exe; do
    if [ -f "$build/$command" ]; then
        mkdir -p "$prefix/bin"
        install "$build/$command" "$prefix/bin"
    fi
done

fill() {
    sed -e "s|@VERSION@|$version|" -e "s|@LIBS@|${2:-}|" -e "s|@SYSTEM@|$system|" "$root/packaging/$1"
}

install -m 644 "$root/include/keel.h" "$root/include/keel.hpp" "$prefix/include"
install -m 644 "$root"/include/keel/*.hpp "$prefix/include/keel"
install -m 644 "$root/packaging/keelConfig.cmake" "$root/packaging/keelSystem.cmake" "$lib/cmake/keel"
fill keelConfigVersion.cmake.in >"$lib/cmake/keel/keelConfigVersion.cmake"
fill keel.pc.in "-L\${libdir} -lkeel" >"$lib/pkgconfig/keel.pc"
# A linker takes the shared library for -lkeel wherever it finds both, even after `pkg-config --static`.
fill keel.pc.in "\${libdir}/$archive $system" >"$lib/pkgconfig/keel-static.pc"
