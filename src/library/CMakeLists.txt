# libsupersched.so. Its users need none of the libraries that it is built on.
set(public_headers
    library/supersched.hpp
    models/block.hpp
    models/budget.hpp
    models/checker.hpp
    models/input_error.hpp
    models/machine.hpp
    models/result.hpp
    models/types.hpp
    workflows/labels/labels.hpp)

# A project that fetches this one sees just the headers that one that installs it does.
set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
foreach(header IN LISTS public_headers)
  string(REGEX REPLACE "^library/" "" name ${header})
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${root}/supersched/${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${header} ${root}/supersched/${name} SYMBOLIC)
  install(FILES ../${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/supersched/${folder})
endforeach()

add_library(supersched_library SHARED supersched.cpp)
add_library(supersched::supersched ALIAS supersched_library)
supersched_configure(supersched_library)
target_include_directories(supersched_library PUBLIC $<BUILD_INTERFACE:${root}>
                                                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(supersched_library PRIVATE supersched_workflows)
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
