# Linked statically, since the shared Boost.Regex loads ICU, and every start would pay for that.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS graph)
target_link_libraries(supersched_instances PRIVATE Boost::graph)
