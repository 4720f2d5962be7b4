supersched_layer(heuristics)
target_link_libraries(
  supersched_heuristics
  PUBLIC supersched_bounds supersched_instances
  PRIVATE nlohmann_json::nlohmann_json)
