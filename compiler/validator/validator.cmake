# The validator is a library apart, so that it cannot call the code that it checks.
supersched_leave_out(supersched_compiler validator)

if(NOT SUPERSCHED_LLVM)
  return()
endif()

file(GLOB validator_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(supersched_validator STATIC ${validator_sources})
supersched_configure(supersched_validator)
target_include_directories(supersched_validator PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(supersched_validator SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(
  supersched_validator PRIVATE LLVMAArch64AsmParser LLVMAArch64Desc LLVMAArch64Info
                               LLVMRISCVAsmParser LLVMRISCVDesc LLVMRISCVInfo LLVMMCParser)
set_target_properties(supersched_validator PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                      INTERPROCEDURAL_OPTIMIZATION OFF)
# LLVM's libraries are built without sanitizers, and its inline code must agree with them.
target_compile_options(supersched_validator PRIVATE -fno-sanitize=all)
