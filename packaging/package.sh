#!/bin/bash
# Packs each target that install.sh has laid out in target/stage/TARGET, as the C SDK and as the Unity package.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
unity_name=$(sed -n 's/^ *"name": *"\(.*\)".*/\1/p' unity/package.json | head -n 1)
out=target/package
sdk=$out/keel-$version
# Unity's package manager wants the tarball's one folder to have this name.
unity=$out/package

# Unity ignores a file of a package that has no .meta. The GUID follows from the path, so an update keeps it.
meta_start() {
    echo "fileFormatVersion: 2"
    echo "guid: $(printf '%s' "$unity_name/${1#"$unity"/}" | git hash-object --stdin | cut -c 1-32)"
}

add_folder() {
    [ ! -d "$1" ] || return 0
    add_folder "$(dirname "$1")"
    mkdir "$1"
    { meta_start "$1"; printf 'folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n'; } >"$1.meta"
}

# platform NAME ENABLED SETTING...
platform() {
    printf '  - first:\n      %s\n    second:\n      enabled: %s\n      settings:' "$1" "$2"
    if [ $# = 2 ]; then echo ' {}'; else echo && printf '        %s\n' "${@:3}"; fi
}

# add_plugin LIBRARY PATH PLATFORM CPU [EDITOR_OS]
add_plugin() {
    local path=$unity/Runtime/Plugins/$2
    add_folder "$(dirname "$path")"
    cp "$1" "$path"
    {
        meta_start "$path"
        printf 'PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  isOverridable: 0\n  platformData:\n'
        platform "Any: " 0
        platform "Editor: Editor" $(($# == 5)) "CPU: $4" "OS: ${5:-AnyOS}" "DefaultValueInitialized: true"
        if [[ $3 = Android* ]]; then platform "$3" 1 "CPU: $4" "Is16KbAligned: true"; else platform "$3" 1 "CPU: $4"; fi
    } >"$path.meta"
}

add_to_unity() {
    case ${1##*/} in
    x86_64-unknown-linux-gnu) add_plugin "$1/lib/libkeel.so" Linux/x86_64/libkeel.so "Standalone: Linux64" x86_64 Linux ;;
    # The stages come in order, so MSVC's library replaces MinGW's if there are both.
    x86_64-pc-windows-*)
        packaging/check-library.sh windows "$1/bin/keel.dll"
        add_plugin "$1/bin/keel.dll" Windows/x86_64/keel.dll "Standalone: Win64" x86_64 Windows
        ;;
    x86_64-apple-darwin) add_plugin "$1/lib/libkeel.dylib" macOS/x86_64/libkeel.dylib "Standalone: OSXUniversal" x86_64 OSX ;;
    aarch64-apple-darwin) add_plugin "$1/lib/libkeel.dylib" macOS/arm64/libkeel.dylib "Standalone: OSXUniversal" ARM64 OSX ;;
    aarch64-linux-android)
        packaging/check-library.sh android "$1/lib/libkeel.so"
        add_plugin "$1/lib/libkeel.so" Android/arm64-v8a/libkeel.so "Android: Android" ARM64
        ;;
    aarch64-apple-ios) add_plugin "$1/lib/libkeel.a" iOS/libkeel.a "iPhone: iOS" ARM64 ;;
    *) echo "Unity has no player for ${1##*/}, so that is in the C SDK only" ;;
    esac
}

rm -rf $out
mkdir -p "$sdk"
cp -R LICENSE-* README.md docs c_examples "$sdk"
cp -R unity $unity
for stage in target/stage/*; do
    if [ -n "$(find src Cargo.toml -newer "$stage/include/keel.h")" ]; then
        echo "$stage is older than the source: build it again, or remove it" >&2
        exit 1
    fi
    echo "packing ${stage##*/}"
    cp -RP "$stage" "$sdk"
    add_to_unity "$stage"
done
for license in LICENSE-*; do
    cp "$license" $unity
    { meta_start "$unity/$license"; printf 'DefaultImporter:\n  externalObjects: {}\n'; } >"$unity/$license.meta"
done

tar -czf "$sdk-sdk.tar.gz" -C $out "keel-$version"
tar -czf "$out/$unity_name-$version.tgz" -C $out package
rm -r "$sdk" $unity
ls $out/*
