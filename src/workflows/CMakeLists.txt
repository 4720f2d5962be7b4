supersched_layer(workflows)
target_link_libraries(
  supersched_workflows
  PUBLIC supersched_cp
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
