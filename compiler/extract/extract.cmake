# The part of the optional LLVM component that only `extract` loads. It needs the code generators
# of all targets, so it links LLVM's shared library, as llc does.
supersched_leave_out(supersched_compiler extract/llvm)

if(NOT SUPERSCHED_LLVM)
  return()
endif()

file(GLOB extract_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/llvm/*.cpp)
add_library(supersched_extract MODULE ${extract_sources} assembly/llvm/cpu_model.cpp)
supersched_configure(supersched_extract)
target_include_directories(supersched_extract SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(supersched_extract PRIVATE LLVM supersched_models fmt::fmt)
target_link_options(supersched_extract PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
# LLVM is built without sanitizers, and its inline code must agree with it.
target_compile_options(supersched_extract PRIVATE -fno-sanitize=all $<$<CONFIG:Release>:-O1>)
set_target_properties(supersched_extract PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                    INTERPROCEDURAL_OPTIMIZATION OFF)
install(TARGETS supersched_extract LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/supersched)
