# The optional LLVM component: a module that only `import` and `optimize` load.
option(SUPERSCHED_LLVM "Build the module that reads assembly (needs llvm-19-dev)" OFF)

supersched_leave_out(supersched_compiler assembly/llvm)
include(GNUInstallDirs)
set_source_files_properties(
  ${CMAKE_CURRENT_LIST_DIR}/decoder.cpp
  PROPERTIES COMPILE_DEFINITIONS SUPERSCHED_MODULE_FOLDER="../${CMAKE_INSTALL_LIBDIR}/supersched")
target_link_libraries(supersched_compiler PRIVATE ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json)

if(NOT SUPERSCHED_LLVM)
  return()
endif()

enable_language(C) # LLVM's package file runs C checks.
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)

set(reader_sources reader.cpp recorder.cpp target.cpp)
list(TRANSFORM reader_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/llvm/)
add_library(supersched_llvm_target STATIC ${reader_sources})
target_include_directories(supersched_llvm_target SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_include_directories(supersched_llvm_target PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(
  supersched_llvm_target
  PUBLIC LLVMAArch64AsmParser LLVMAArch64Desc LLVMAArch64Disassembler LLVMAArch64Info
         LLVMRISCVAsmParser LLVMRISCVDesc LLVMRISCVDisassembler LLVMRISCVInfo LLVMMCParser LLVMMCA)

set(module_sources llvm/cpu_model.cpp llvm/module.cpp llvm/register_numbers.cpp spelling.cpp)
list(TRANSFORM module_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_library(supersched_llvm MODULE ${module_sources})
target_link_libraries(supersched_llvm PRIVATE supersched_llvm_target supersched_validator)
target_link_options(supersched_llvm PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
set_target_properties(supersched_llvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS supersched_llvm LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/supersched)

# MCA's own count of cycles, which the tests and bench/assembly hold the model to.
add_executable(mca_cycles ${PROJECT_SOURCE_DIR}/bench/assembly/mca_cycles.cpp)
target_link_libraries(mca_cycles PRIVATE supersched_llvm_target)
set_target_properties(mca_cycles PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                            EXCLUDE_FROM_ALL ON)

foreach(target supersched_llvm_target supersched_llvm mca_cycles)
  supersched_configure(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             INTERPROCEDURAL_OPTIMIZATION OFF)
  # LLVM does the work here, and optimizing its headers only slows the build.
  target_compile_options(${target} PRIVATE -O1 -fno-sanitize=all)
endforeach()
