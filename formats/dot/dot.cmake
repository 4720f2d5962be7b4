# Programs link Boost.Graph statically, since the shared Boost.Regex loads ICU, and every start would
# pay for that. A shared library cannot: the archives are not position-independent.
foreach(part graph regex)
  find_library(Boost_${part}_SHARED boost_${part} REQUIRED)
  find_library(Boost_${part}_ARCHIVE NAMES libboost_${part}.a boost_${part} REQUIRED)
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_link_libraries(supersched_formats
                        PRIVATE $<IF:${is_program},${Boost_${part}_ARCHIVE},${Boost_${part}_SHARED}>)
endforeach()
