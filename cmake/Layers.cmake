# The language level and warnings of every target.
function(supersched_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
endfunction()

# Makes the current folder's headers, and no other's, visible as "supersched/<name>/...".
# So a layer that includes one that it does not link fails to build.
function(supersched_expose_headers target scope name)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${root}/supersched)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/supersched/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# The library supersched_<name>, from every source file at or below the current folder.
function(supersched_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(supersched_${name} STATIC ${sources})
  supersched_configure(supersched_${name})
  supersched_expose_headers(supersched_${name} PUBLIC ${name})
endfunction()
