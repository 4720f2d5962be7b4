supersched_layer(models)
target_link_libraries(supersched_models PRIVATE Boost::headers fmt::fmt)
