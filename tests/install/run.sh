#!/bin/bash
# Simulates a falling box outside the checkout, by each way of getting Keel. `make test-install` runs it.
#
#     tests/install/run.sh [ROUTE...]
#
# The C, C++ and CMake code is the manual's own. The routes through git see only what is committed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

snippet() {
    "$here/snippets.sh" "$1" "$root/docs/c-and-cpp.md" "${2:-0}"
}

# A box of side 1 has come to rest on the ground.
lands() {
    "$@" | grep -x 'y = 0.50'
}

# cmake_game SNIPPET OPTION...: a game for each of Keel's two targets.
cmake_game() {
    snippet cpp >game.cpp
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(game CXX)
set(CMAKE_CXX_STANDARD 17)
add_executable(game game.cpp)
add_executable(static_game game.cpp)
$(snippet cmake "$1")
target_link_libraries(static_game PRIVATE keel::static)
END
    cmake -S . -B build "${@:2}" >/dev/null
    cmake --build build >/dev/null
    lands build/game
    lands build/static_game
}

# cargo_game DEPENDENCY: in the default debug profile, which is what a new user tries first.
cargo_game() {
    cargo init -q --name game --vcs none
    echo "keel-physics = { $1 }" >>Cargo.toml
    cp "$here/falling_box.rs" src/main.rs
    CARGO_TARGET_DIR=$work/cargo lands cargo run -q
}

needs_shared_library() {
    readelf -d "$1" | grep -F '[libkeel.so.0]' >/dev/null
}

exports_only_keel() {
    [ "$(nm --defined-only "$@" | awk 'NF == 3 { print substr($3, 1, 5) }' | sort -u)" = keel_ ]
}

route_cmake() {
    cmake_game 1 "-DCMAKE_PREFIX_PATH=$prefix"
    needs_shared_library build/game
    exports_only_keel -D "$prefix/lib/libkeel.so"
}

# A game that ships the shared library beside itself runs once the prefix has gone.
route_cmake_shipping() {
    cp -RP "$prefix" keel
    snippet c >game.c
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game C)
set(CMAKE_INSTALL_RPATH \$ORIGIN)
add_executable(game game.c)
$(snippet cmake 1)
$(snippet cmake 2)
END
    cmake -S . -B build "-DCMAKE_PREFIX_PATH=$PWD/keel" >/dev/null
    cmake --build build >/dev/null
    cmake --install build --prefix shipped >/dev/null
    rm -r keel build
    [ -z "$(find shipped -xtype l)" ]
    needs_shared_library shipped/bin/game
    lands shipped/bin/game
}

# finds yes|no REQUEST: whether find_package accepts version 1.2.3.
finds() {
    rm -rf build
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.19)
project(game NONE)
find_package(keel $2 QUIET)
if(keel_FOUND)
  message(STATUS "found: yes")
else()
  message(STATUS "found: no")
endif()
END
    cmake -S . -B build "-DCMAKE_PREFIX_PATH=$PWD/keel" | grep -x -- "-- found: $1" >/dev/null ||
        { echo "find_package(keel $2) should find 1.2.3: $1" >&2; return 1; }
}

route_cmake_versions() {
    local request
    cp -RP "$prefix" keel
    sed -i 's/^set(PACKAGE_VERSION ".*")/set(PACKAGE_VERSION "1.2.3")/' keel/lib/cmake/keel/keelConfigVersion.cmake
    for request in "" 0.1 1.2.3 "1.2.3 EXACT" 1...1.2.3 "1...<1.2.4" "1.2.3...<2"; do finds yes "$request"; done
    for request in 1.2.4 "1.2 EXACT" 1...1.2.2 "1...<1.2.3" "0.0.1...<0.1" 1.3...2; do finds no "$request"; done
}

route_cmake_apple() {
    "$here/cmake_apple.sh"
}

route_pkg_config() {
    local shared static
    snippet c >game.c
    read -ra shared < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs keel)
    read -ra static < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs keel-static)
    cc game.c "${shared[@]}" -o shared
    LD_LIBRARY_PATH=$prefix/lib lands ./shared
    # Every symbol of another Rust library must be able to sit beside Keel's.
    echo '#[no_mangle] extern "C" fn other() { println!("{:?}", std::panic::catch_unwind(|| 1).is_ok()) }' >other.rs
    rustc --crate-type staticlib other.rs
    cc game.c "${static[@]}" -Wl,-u,other libother.a -o static
    lands ./static
    if needs_shared_library static; then return 1; fi
    exports_only_keel -g "$prefix/lib/libkeel.a"
}

route_sdk_archive() {
    tar -xzf "$root"/target/package/*-sdk.tar.gz --strip-components 1
    cmake_game 1 "-DCMAKE_PREFIX_PATH=$PWD/$(rustc -vV | sed -n 's/^host: //p')"
}

route_fetch_content() {
    cmake_game 3 "-DKEEL_URL=file://$work/keel.git" "-DKEEL_COMMIT=$commit"
}

route_crate() {
    cargo package -q --manifest-path "$root/Cargo.toml" --no-verify --allow-dirty --target-dir "$work/packed"
    mkdir "$work/unpacked"
    tar -xzf "$work"/packed/package/*.crate -C "$work/unpacked" --strip-components 1
    cargo_game "path = \"$work/unpacked\""
}

route_cargo_git() {
    cargo_game "git = \"file://$work/keel.git\", rev = \"$commit\""
}

route_unity() {
    tar -xzf "$root"/target/package/*.tgz
    # Unity ignores what has no .meta, and leaves alone any folder whose name ends in a tilde.
    find package -mindepth 1 \( -name '*~' -o -name '.*' \) -prune -o ! -name '*.meta' -print | while read -r asset; do
        [ -f "$asset.meta" ] || { echo "$asset has no .meta" >&2; exit 1; }
    done
    [ -z "$(grep -rh '^guid:' --include '*.meta' package | sort | uniq -d)" ]
    read -ra csc < <(make -s -C "$root" print-csc)
    "${csc[@]}" -unsafe -out:game.exe package/Runtime/Core/*.cs "$here/FallingBox.cs"
    LD_LIBRARY_PATH=package/Runtime/Plugins/Linux/x86_64 lands mono game.exe
}

commit=$(git -C "$root" rev-parse HEAD)
git clone -q --bare "$root" keel.git
# Installed in one place and used from another, to show that a prefix can be moved.
prefix=$work/prefix
make -s -C "$root" -o library install "DESTDIR=$work/staged" PREFIX=/opt/keel
mv staged/opt/keel "$prefix"

[ $# != 0 ] || set -- cmake cmake_shipping cmake_versions cmake_apple pkg_config sdk_archive unity fetch_content crate cargo_git
for route; do
    echo "== $route"
    mkdir "$work/$route"
    cd "$work/$route"
    "route_$route"
done
echo "$# passed, 0 failed"
