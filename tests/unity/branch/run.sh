#!/bin/bash
# Builds the Unity branch into a repository of its own, clones that as Unity would, and uses only the clone.
# `make test-unity-branch` runs it, on Linux x86-64.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.org GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.org
read -ra csc < <(make -s -C "$root" print-csc)
package=project/Packages/keel

build_branch() {
    make -s -C "$root" -o library unity-branch "UNITY_REPOSITORY=$work/keel.git"
}

# library NAME FOLDER OPTION...
library() {
    "${csc[@]}" -t:library "-out:$1.dll" "-recurse:$2/*.cs" "${@:3}"
}

# compile SYMBOLS: each assembly with what its .asmdef allows, as one version of Unity would.
compile() {
    library UnityEngine "$root/tests/unity/UnityEngine" "-d:$1"
    library UnityEditor "$root/tests/unity/UnityEditor" -r:UnityEngine.dll
    library Keel.Unity $package/Runtime/Unity "-d:$1" -r:Keel.Core.dll,UnityEngine.dll
    library Keel.Editor $package/Editor "-d:$1" -r:Keel.Core.dll,Keel.Unity.dll,UnityEngine.dll,UnityEditor.dll
    "${csc[@]}" -out:game.exe "-recurse:$package/Samples~/*.cs" "$here/Game.cs" \
        -r:Keel.Core.dll,Keel.Unity.dll,Keel.Editor.dll,UnityEngine.dll,UnityEditor.dll
}

# refuses WORDS SYSTEM LIBRARY
refuses() {
    if "$root/packaging/check-library.sh" "${@:2}" 2>refusal; then echo "$3 passed" >&2; return 1; fi
    grep -F "$1" refusal
}

# dll NAME [IMPORT]
dll() {
    echo ".globl f${2:+_user}; f${2:+_user}: ${2:+call f;} ret" | as -o elf.o
    objcopy -O pe-x86-64 elf.o pe.o
    ld -m i386pep --shared --export-all-symbols -e 0 pe.o ${2:+"$2"} -o "$1"
}

echo "== the branch"
mkdir -p project/Assets
git init -q --bare keel.git
build_branch
build_branch >/dev/null
[ "$(git -C keel.git rev-list --count upm)" = 1 ]
git clone -q --branch upm "file://$work/keel.git" $package
[ -f $package/package.json ]
# Unity ignores what has no .meta, and leaves alone any folder whose name ends in a tilde.
find $package -mindepth 1 \( -name '*~' -o -name '.*' \) -prune -o ! -name '*.meta' -print | while read -r asset; do
    [ -f "$asset.meta" ] || { echo "$asset has no .meta" >&2; exit 1; }
done

library Keel.Core $package/Runtime/Core -unsafe
for version in UNITY_2021 UNITY_2022 UNITY_6000_0_OR_NEWER; do
    echo "== a sample, with $version"
    compile $version
    LD_LIBRARY_PATH=$package/Runtime/Plugins/Linux/x86_64 mono game.exe
done

echo "== the checks of libraries"
echo 'int gettid(void); int f(void) { return gettid(); }' | cc -shared -fPIC -x c - -o new.so
refuses GLIBC_2.30 linux new.so
for page in 4096 16384; do echo 'int f;' | cc -shared -x c - -Wl,-z,max-page-size=$page -o $page.so; done
refuses "4096 bytes" android 4096.so
"$root/packaging/check-library.sh" android 16384.so
for import in VCRUNTIME140 KERNEL32; do
    dll $import.dll
    dll uses-$import.dll $import.dll
done
refuses VCRUNTIME140.dll windows uses-VCRUNTIME140.dll
"$root/packaging/check-library.sh" windows uses-KERNEL32.dll
echo passed
