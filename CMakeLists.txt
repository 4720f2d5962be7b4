cmake_minimum_required(VERSION 3.25)
project(
  supersched
  VERSION 0.1.0
  DESCRIPTION "Exact instruction scheduler"
  LANGUAGES CXX)

option(SUPERSCHED_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Layers)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Gecode REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(spdlog 1.10 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Zstd REQUIRED)

foreach(folder models instances bounds heuristics cp workflows cli)
  add_subdirectory(src/${folder})
endforeach()

if(SUPERSCHED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
