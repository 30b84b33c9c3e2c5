find_package(doctest CONFIG REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
muntin_batch(test_support ALONE support/main.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC muntin_vt doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${CMAKE_BINARY_DIR}\"")

# muntin_tests(NAME FOLDER libraries...)
function(muntin_tests name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  muntin_batch(${name}_tests)
  # The code under test stays optimised; optimising the assertions too would only slow the build.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
add_custom_target(unit_tests)
foreach(layer IN LISTS layers)
  muntin_tests(${layer} unit/${layer} muntin_${layer})
  add_dependencies(unit_tests ${layer}_tests)
  set_tests_properties(${layer} PROPERTIES LABELS unit)
endforeach()

# libvterm is only a peer to compare with, so it may be missing.
pkg_check_modules(vterm QUIET IMPORTED_TARGET vterm)
if(vterm_FOUND)
  muntin_tests(peer peers PkgConfig::vterm)
endif()

add_subdirectory(bench)
add_subdirectory(e2e)
add_subdirectory(agents)
add_subdirectory(fuzz)
