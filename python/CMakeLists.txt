# The module supersched._core and its type stubs. pyproject.toml has pip build them.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind 2.5 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
supersched_configure(_core)
target_compile_definitions(_core PRIVATE SUPERSCHED_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE supersched_api fmt::fmt)
target_link_options(_core PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)

nanobind_add_stub(stubs MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core>
                  DEPENDS _core INCLUDE_PRIVATE)

install(TARGETS _core DESTINATION supersched COMPONENT python)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION supersched COMPONENT python)
