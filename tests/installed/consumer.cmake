add_executable(released_consumer ${PROJECT_SOURCE_DIR}/tests/released/consumer.cpp)
target_link_libraries(released_consumer PRIVATE supersched::supersched)
add_test(NAME released_consumer COMMAND released_consumer)
set_tests_properties(released_consumer PROPERTIES PASS_REGULAR_EXPRESSION "^cost 4, issue 1 first\n$")
