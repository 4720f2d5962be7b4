# libsupersched.so. Its users need none of the libraries that it is built on.
set(public_headers
    library/compare.hpp
    library/environment.hpp
    library/supersched.hpp
    models/block.hpp
    models/budget.hpp
    models/checker.hpp
    models/input_error.hpp
    models/machine.hpp
    models/result.hpp
    models/types.hpp
    solver/labels/labels.hpp)

# Users include copies under supersched/, whose names do not follow moves within this project.
function(supersched_public_names variable)
  string(REPLACE "library/supersched.hpp" "supersched.hpp" text "${${variable}}")
  string(REPLACE "solver/labels/labels.hpp" "workflows/labels/labels.hpp" text "${text}")
  string(REPLACE "#include \"" "#include \"supersched/" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
foreach(header IN LISTS public_headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../${header})
  file(READ ../${header} text)
  # What a user's code leaves out of an instruction means what it does in a file. Our own code
  # builds only complete instructions, and for it the default is 1.
  if(header STREQUAL models/block.hpp)
    string(REGEX REPLACE "(latency|occupancy) = 1;" "\\1 = kUnstated;" text "${text}")
  endif()
  supersched_public_names(text)
  supersched_public_names(header)
  file(CONFIGURE OUTPUT ${root}/supersched/${header} CONTENT "@text@" @ONLY)
endforeach()
install(DIRECTORY ${root}/supersched TYPE INCLUDE)

# The Python package links the same objects.
add_library(supersched_api OBJECT compare.cpp environment.cpp supersched.cpp)
supersched_configure(supersched_api)
set_target_properties(supersched_api PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(supersched_api PRIVATE -fno-semantic-interposition)
target_link_libraries(supersched_api PUBLIC supersched_workflows PRIVATE fmt::fmt)

add_library(supersched_library SHARED)
add_library(supersched::supersched ALIAS supersched_library)
target_compile_features(supersched_library PUBLIC cxx_std_20)
target_include_directories(supersched_library PUBLIC $<BUILD_INTERFACE:${root}>
                                                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(supersched_library PRIVATE supersched_api)
target_link_options(supersched_library PRIVATE LINKER:--gc-sections
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(
  supersched_library
  PROPERTIES OUTPUT_NAME supersched
             EXPORT_NAME supersched
             LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
             VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(supersched-config-version.cmake COMPATIBILITY SameMinorVersion)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/supersched)
install(TARGETS supersched_library EXPORT supersched-config)
install(EXPORT supersched-config NAMESPACE supersched:: DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/supersched-config-version.cmake DESTINATION ${package})
