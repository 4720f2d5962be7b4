supersched_layer(cp)
target_link_libraries(supersched_cp PUBLIC supersched_heuristics PRIVATE Gecode::Gecode)
