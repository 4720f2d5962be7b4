# Debian's Gecode ships no CMake package. Defines the target Gecode::Gecode.
find_package(Threads REQUIRED)
find_path(Gecode_INCLUDE_DIR gecode/kernel.hh)
set(_gecode_libraries "")
foreach(part search int kernel support)
  find_library(Gecode_${part}_LIBRARY gecode${part})
  list(APPEND _gecode_libraries ${Gecode_${part}_LIBRARY})
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  Gecode REQUIRED_VARS Gecode_INCLUDE_DIR Gecode_search_LIBRARY Gecode_int_LIBRARY
                       Gecode_kernel_LIBRARY Gecode_support_LIBRARY)

if(Gecode_FOUND AND NOT TARGET Gecode::Gecode)
  add_library(Gecode::Gecode INTERFACE IMPORTED)
  target_include_directories(Gecode::Gecode INTERFACE ${Gecode_INCLUDE_DIR})
  target_link_libraries(Gecode::Gecode INTERFACE ${_gecode_libraries} Threads::Threads)
endif()
