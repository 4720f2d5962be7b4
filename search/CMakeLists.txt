supersched_layer(search)
target_link_libraries(supersched_search PUBLIC supersched_cp PRIVATE Gecode::Gecode)
