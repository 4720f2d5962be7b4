supersched_layer(workflows)
target_link_libraries(
  supersched_workflows
  PUBLIC supersched_certifier supersched_compiler supersched_learning
  PRIVATE ZLIB::ZLIB)
target_compile_definitions(supersched_workflows PRIVATE SUPERSCHED_VERSION="${PROJECT_VERSION}")
