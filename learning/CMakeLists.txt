supersched_layer(learning)
target_link_libraries(
  supersched_learning
  PUBLIC supersched_solver supersched_formats
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
