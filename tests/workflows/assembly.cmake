if(SUPERSCHED_LLVM)
  # A program looks for the module in its own folder.
  add_dependencies(test_workflows supersched_llvm)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/libsupersched_llvm.so
       ${CMAKE_CURRENT_BINARY_DIR}/libsupersched_llvm.so SYMBOLIC)
else()
  get_target_property(core_tests test_workflows SOURCES)
  list(FILTER core_tests EXCLUDE REGEX "/assembly/[^/]*$")
  set_target_properties(test_workflows PROPERTIES SOURCES "${core_tests}")
endif()
