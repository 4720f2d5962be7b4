if(SUPERSCHED_LLVM)
  add_dependencies(supersched supersched_llvm)
endif()
