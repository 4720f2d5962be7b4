supersched_layer(learning)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
target_link_libraries(
  supersched_learning
  PUBLIC supersched_solver supersched_formats
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
