find_package(doctest 2.4 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
supersched_configure(test_support)
target_compile_options(test_support PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(test_support PUBLIC supersched_models doctest::doctest fmt::fmt)
target_compile_definitions(test_support PUBLIC SUPERSCHED_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(
  support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS -O0)

# One program for each folder, linked to the layer that it tests and to any further libraries.
function(supersched_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    supersched_configure(test_${folder})
    target_compile_options(test_${folder} PRIVATE -O0) # They take longer to compile than to run.
    target_link_libraries(test_${folder} PRIVATE test_support ${ARGN})
    add_test(NAME ${folder} COMMAND test_${folder})
    supersched_include_features(${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  endif()
endfunction()

supersched_test(models supersched_formats)
supersched_test(bounds supersched_formats)
supersched_test(heuristics supersched_formats)
supersched_test(cp supersched_cp)
supersched_test(search supersched_search)
supersched_test(solver supersched_solver supersched_formats)
supersched_test(formats supersched_formats)
supersched_test(compiler supersched_compiler)
if(SUPERSCHED_LLVM)
  supersched_test(validator supersched_validator)
  add_test(NAME programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/check.py
                                 $<TARGET_FILE:supersched>)
endif()
supersched_test(learning supersched_learning)
supersched_test(workflows supersched_workflows nlohmann_json::nlohmann_json)
supersched_test(library supersched::supersched)
supersched_test(installed supersched::supersched)
supersched_test(cli supersched_formats nlohmann_json::nlohmann_json)
add_dependencies(test_cli supersched)
target_compile_definitions(test_cli PRIVATE SUPERSCHED_PROGRAM_DIR="$<TARGET_FILE_DIR:supersched>")

# A test case that starts threads says so in its name. A filter that matches nothing must fail.
if(CMAKE_BUILD_TYPE STREQUAL Thread)
  foreach(folder solver learning library)
    add_test(NAME ${folder}_threads COMMAND test_${folder} --test-case=*thread*)
    set_tests_properties(${folder}_threads PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  endforeach()
endif()

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_executable(fuzz_readers fuzz/fuzz_readers.cpp)
  supersched_configure(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE supersched_formats -fsanitize=fuzzer)
endif()
