add_library(bench_payloads STATIC EXCLUDE_FROM_ALL payloads.cpp)
target_include_directories(bench_payloads PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_payloads PUBLIC muntin_base)

if(vterm_FOUND)
  add_executable(parser_bench EXCLUDE_FROM_ALL parser_bench.cpp)
  target_link_libraries(parser_bench PRIVATE bench_payloads muntin_vt PkgConfig::vterm)
endif()

# It reads CPU time and memory from /proc.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(end_to_end)
endif()
