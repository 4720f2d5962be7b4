supersched_layer(instances)
target_link_libraries(
  supersched_instances
  PUBLIC supersched_models
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB Zstd::Zstd)
