# For FetchContent and add_subdirectory: has Cargo build the static library, and gives it as keel::keel.
cmake_minimum_required(VERSION 3.16)
project(keel LANGUAGES C)

set(KEEL_RUST_TARGET "" CACHE STRING "The Rust target to build Keel for, if it is not this machine's")
if(CMAKE_CROSSCOMPILING AND NOT KEEL_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile Keel, set KEEL_RUST_TARGET, for example to aarch64-linux-android.")
endif()

find_program(KEEL_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT KEEL_CARGO)
  message(FATAL_ERROR "Building Keel needs Rust, and cargo was not found. Install Rust, or set KEEL_CARGO.")
endif()

set(build "${CMAKE_CURRENT_BINARY_DIR}/cargo")
set(archive "${build}/release/${CMAKE_STATIC_LIBRARY_PREFIX}keel${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(target_option "")
if(KEEL_RUST_TARGET)
  set(target_option --target ${KEEL_RUST_TARGET})
  set(archive "${build}/${KEEL_RUST_TARGET}/release/${CMAKE_STATIC_LIBRARY_PREFIX}keel${CMAKE_STATIC_LIBRARY_SUFFIX}")
endif()

# Keel is optimised in every configuration: it checks its arguments either way, and is far too slow otherwise.
add_custom_target(keel_cargo
  COMMAND "${KEEL_CARGO}" rustc --lib --release --locked --crate-type staticlib --target-dir "${build}" ${target_option}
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
