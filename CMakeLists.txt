cmake_minimum_required(VERSION 3.25)
project(
  supersched
  VERSION 0.1.0
  DESCRIPTION "Exact instruction scheduler"
  LANGUAGES CXX)

option(SUPERSCHED_PROGRAM "Build the program, and not just the library" ${PROJECT_IS_TOP_LEVEL})
option(SUPERSCHED_TESTS "Build the tests" ${SUPERSCHED_PROGRAM})
option(SUPERSCHED_PYTHON "Build the Python package's module, as pip does" OFF)
set(SUPERSCHED_REUSE "" CACHE PATH "A finished build whose objects the Python package links")

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0) # A unity build compiles each layer as one file.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_UNITY_BUILD ON)
endif()

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Layers)

find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(Gecode REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Zstd REQUIRED)

# Each folder uses only those before it, which scripts/check-layers enforces.
set(layers models bounds heuristics cp search solver proofs certifier formats compiler learning workflows library)
if(SUPERSCHED_REUSE)
  include(${SUPERSCHED_REUSE}/layers.cmake)
else()
  foreach(folder IN LISTS layers)
    add_subdirectory(${folder})
  endforeach()
  list(TRANSFORM layers REPLACE library api)
  list(TRANSFORM layers PREPEND supersched_)
  export(TARGETS ${layers} FILE layers.cmake)
endif()

if(SUPERSCHED_PYTHON)
  add_subdirectory(python)
endif()

if(SUPERSCHED_PROGRAM)
  add_subdirectory(cli)
  include(Package)
endif()

if(SUPERSCHED_PROGRAM AND SUPERSCHED_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
