find_package(Eigen3 3.4 REQUIRED NO_MODULE)
target_link_libraries(supersched_heuristics PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
supersched_embed(supersched_heuristics learned ${CMAKE_CURRENT_LIST_DIR}/learned.json)
