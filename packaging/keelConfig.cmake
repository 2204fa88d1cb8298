# Gives keel::keel, the shared library (the static one on iOS), and keel::static.
if(TARGET keel::keel)
  return()
endif()

function(keel_import_libraries)
  include("${CMAKE_CURRENT_LIST_DIR}/keelSystem.cmake")
  get_filename_component(prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(prefix "${prefix}/../../.." ABSOLUTE)
  set(archive "${prefix}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}keel${CMAKE_STATIC_LIBRARY_SUFFIX}")
  # The name by which a program asks the loader for the shared library. Android's has no version.
  if(APPLE)
    set(shared libkeel.0.dylib)
    set(soname "@rpath/${shared}")
  elseif(ANDROID)
    set(shared libkeel.so)
    set(soname "${shared}")
  else()
    set(shared libkeel.so.0)
    set(soname "${shared}")
  endif()

  add_library(keel::static STATIC IMPORTED)
  set_target_properties(keel::static PROPERTIES
    IMPORTED_LOCATION "${archive}" INTERFACE_LINK_LIBRARIES "${KEEL_SYSTEM_LIBRARIES}")

  if(WIN32)
    add_library(keel::keel SHARED IMPORTED)
    set_target_properties(keel::keel PROPERTIES
      IMPORTED_LOCATION "${prefix}/bin/keel.dll"
      IMPORTED_IMPLIB "${prefix}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}keel.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  elseif(EXISTS "${prefix}/lib/${shared}")
    # install(IMPORTED_RUNTIME_ARTIFACTS) copies the location and the soname as they are, without following links.
    get_filename_component(real_file "${prefix}/lib/${shared}" REALPATH)
    add_library(keel::keel SHARED IMPORTED)
    set_target_properties(keel::keel PROPERTIES IMPORTED_LOCATION "${real_file}" IMPORTED_SONAME "${soname}")
  else()
    add_library(keel::keel INTERFACE IMPORTED)
    set_target_properties(keel::keel PROPERTIES INTERFACE_LINK_LIBRARIES keel::static)
  endif()
  set_target_properties(keel::keel keel::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
endfunction()

keel_import_libraries()
