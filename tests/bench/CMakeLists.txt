add_library(bench_payloads STATIC EXCLUDE_FROM_ALL payloads.cpp)
target_include_directories(bench_payloads PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_payloads PUBLIC muntin_base)

# It reads CPU time and memory from /proc, and one of its peers is libvterm.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND vterm_FOUND)
  add_subdirectory(end_to_end)
endif()
