# For FetchContent and add_subdirectory: has Cargo build the static library, and gives it as keel::keel.
cmake_minimum_required(VERSION 3.16)
project(keel LANGUAGES C)

set(KEEL_RUST_TARGET "" CACHE STRING "The Rust target to build Keel for, if it is not this machine's")
set(rust_targets ${KEEL_RUST_TARGET})
if(NOT rust_targets AND CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  string(REPLACE "$(ARCHS_STANDARD)" "arm64;x86_64" rust_targets "${CMAKE_OSX_ARCHITECTURES}")
  list(TRANSFORM rust_targets REPLACE "^arm64$" aarch64)
  list(TRANSFORM rust_targets APPEND -apple-darwin)
endif()
if(CMAKE_CROSSCOMPILING AND NOT rust_targets)
  message(FATAL_ERROR "To cross-compile Keel, set KEEL_RUST_TARGET, for example to aarch64-linux-android.")
endif()

find_program(KEEL_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT KEEL_CARGO)
  message(FATAL_ERROR "Building Keel needs Rust, and cargo was not found. Install Rust, or set KEEL_CARGO.")
endif()

set(build "${CMAKE_CURRENT_BINARY_DIR}/cargo")
set(archive_name "${CMAKE_STATIC_LIBRARY_PREFIX}keel${CMAKE_STATIC_LIBRARY_SUFFIX}")
# Keel is optimised in every configuration: it checks its arguments either way, and is far too slow otherwise.
set(cargo "${KEEL_CARGO}" rustc -p keel-c --lib --release --locked --crate-type staticlib --target-dir "${build}")

set(commands "")
set(slices "")
foreach(target IN LISTS rust_targets)
  list(APPEND commands COMMAND ${cargo} --target ${target})
  list(APPEND slices "${build}/${target}/release/${archive_name}")
endforeach()

list(LENGTH slices slice_count)
if(slice_count EQUAL 0)
  set(archive "${build}/release/${archive_name}")
  set(commands COMMAND ${cargo})
elseif(slice_count EQUAL 1)
  set(archive "${slices}")
else()
  find_program(KEEL_LIPO NAMES lipo llvm-lipo NO_CMAKE_FIND_ROOT_PATH)
  if(NOT KEEL_LIPO)
    message(FATAL_ERROR "Building Keel for several architectures needs lipo, which was not found. Set KEEL_LIPO.")
  endif()
  # These commands run in every build, and a new date on the archive would have the host linked again.
  set(archive "${build}/${archive_name}")
  list(APPEND commands
    COMMAND "${KEEL_LIPO}" -create -output "${archive}.new" ${slices}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${archive}.new" "${archive}")
endif()

add_custom_target(keel_cargo ${commands}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${archive}"
  USES_TERMINAL VERBATIM)

include(packaging/keelSystem.cmake)
add_library(keel INTERFACE)
add_dependencies(keel keel_cargo)
target_include_directories(keel INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_link_libraries(keel INTERFACE "${archive}" ${KEEL_SYSTEM_LIBRARIES})
add_library(keel::keel ALIAS keel)
add_library(keel::static ALIAS keel)
