supersched_layer(instances)
target_link_libraries(supersched_instances PUBLIC supersched_models PRIVATE fmt::fmt simdjson::simdjson)
