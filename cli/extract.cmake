if(TARGET supersched_extract)
  add_dependencies(supersched supersched_extract)
endif()
