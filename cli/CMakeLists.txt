find_package(CLI11 2.1 REQUIRED)
find_package(spdlog 1.10 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(supersched ${sources})
supersched_configure(supersched)
target_link_libraries(supersched PRIVATE supersched_workflows CLI11::CLI11 fmt::fmt spdlog::spdlog)
set_target_properties(supersched PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(supersched PRIVATE SUPERSCHED_VERSION="${PROJECT_VERSION}")
# No less: the linker gives the whole program this folder's copies of the standard templates.
target_compile_options(supersched PRIVATE $<$<CONFIG:Release>:-O2>)
if(TARGET supersched_llvm)
  add_dependencies(supersched supersched_llvm)
endif()
supersched_include_features(${CMAKE_CURRENT_SOURCE_DIR})

add_custom_command(
  OUTPUT supersched.1.gz completion.bash
  COMMAND supersched --man-page > supersched.1
  COMMAND gzip -9nf supersched.1
  COMMAND supersched --bash-completion > completion.bash
  DEPENDS supersched)
add_custom_target(supersched_manual ALL DEPENDS supersched.1.gz completion.bash)

install(TARGETS supersched)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/supersched.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(
  FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME supersched)
