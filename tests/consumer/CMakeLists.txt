# A project outside this one. It fetches supersched if given a URL, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(SUPERSCHED_URL)
  include(FetchContent)
  FetchContent_Declare(supersched GIT_REPOSITORY ${SUPERSCHED_URL} GIT_TAG ${SUPERSCHED_TAG})
  FetchContent_MakeAvailable(supersched)
else()
  find_package(supersched 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE supersched::supersched)
