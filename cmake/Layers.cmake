# The language level and warnings of every target.
function(supersched_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
  # With no build type, as in many a project that fetches this one, the solver must still be fast.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  if(NOT CMAKE_UNITY_BUILD)
    # Nearly every file includes these, and parsing them is half of its compile time.
    target_precompile_headers(
      ${target} PRIVATE <algorithm> <array> <chrono> <functional> <memory> <optional> <span>
      <string> <vector>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # At -O3, GCC 12 sees overflows in fmt 9 and std::string that are not there.
    target_compile_options(${target} PRIVATE -Wno-stringop-overflow -Wno-restrict)
    # In a unity build it takes every source file for a header.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  endif()
endfunction()

# A feature that needs a library or a generated file says so in a .cmake file beside its code.
function(supersched_include_features folder)
  file(GLOB_RECURSE features CONFIGURE_DEPENDS ${folder}/*.cmake)
  foreach(feature IN LISTS features)
    include(${feature})
  endforeach()
endfunction()

# The library supersched_<name>, from every source file at or below the current folder.
function(supersched_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(supersched_${name} STATIC ${sources})
  supersched_configure(supersched_${name})
  target_include_directories(supersched_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(supersched_${name} PRIVATE Boost::headers fmt::fmt)
  # The same objects serve the shared library, which takes only the functions that it calls.
  set_target_properties(supersched_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(supersched_${name} PRIVATE -fno-semantic-interposition -ffunction-sections
                                                    -fdata-sections)
  supersched_include_features(${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Takes a folder's sources out of a layer, so that a feature can build them apart.
function(supersched_leave_out target folder)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/${folder}/[^/]*$")
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")
endfunction()

# Lets the target's code write `#include "<name>.inc"` for a file's text as a string literal.
function(supersched_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${target} PRIVATE ${folder})
  target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()
