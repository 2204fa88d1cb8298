# Gives keel::keel, the shared library (the static one on iOS), and keel::static.
if(TARGET keel::keel)
  return()
endif()

function(keel_import_libraries)
  include("${CMAKE_CURRENT_LIST_DIR}/keelSystem.cmake")
  get_filename_component(prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(prefix "${prefix}/../../.." ABSOLUTE)
  set(archive "${prefix}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}keel${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(shared "${prefix}/lib/libkeel${CMAKE_SHARED_LIBRARY_SUFFIX}")

  add_library(keel::static STATIC IMPORTED)
  set_target_properties(keel::static PROPERTIES
    IMPORTED_LOCATION "${archive}" INTERFACE_LINK_LIBRARIES "${KEEL_SYSTEM_LIBRARIES}")

  if(WIN32)
    add_library(keel::keel SHARED IMPORTED)
    set_target_properties(keel::keel PROPERTIES
      IMPORTED_LOCATION "${prefix}/bin/keel.dll"
      IMPORTED_IMPLIB "${prefix}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}keel.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  elseif(EXISTS "${shared}")
    add_library(keel::keel SHARED IMPORTED)
    set_target_properties(keel::keel PROPERTIES IMPORTED_LOCATION "${shared}")
  else()
    add_library(keel::keel INTERFACE IMPORTED)
    set_target_properties(keel::keel PROPERTIES INTERFACE_LINK_LIBRARIES keel::static)
  endif()
  set_target_properties(keel::keel keel::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
endfunction()

keel_import_libraries()
