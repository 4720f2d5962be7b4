supersched_layer(formats)
target_link_libraries(
  supersched_formats
  PUBLIC supersched_heuristics
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB Zstd::Zstd)
