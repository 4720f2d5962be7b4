supersched_layer(formats)
target_link_libraries(
  supersched_formats
  PUBLIC supersched_heuristics supersched_proofs
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB Zstd::Zstd)
