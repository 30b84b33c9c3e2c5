# muntin_batch(TARGET [ALONE files...])
# Compiles the sources several at a time, since most of a small file's cost is its headers. So a name that is local to a
# file must not be used again in its target. The sources after ALONE are left out.
function(muntin_batch target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" ALONE)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MUNTIN_BATCH} UNITY_BUILD_BATCH_SIZE 10)
  set_source_files_properties(${given_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# muntin_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the library muntin_NAME from every source under the calling folder, which may include only the layers that it links.
function(muntin_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(muntin_${name} STATIC ${sources})
  target_include_directories(muntin_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_link_libraries(muntin_${name} ${ARGN})

  set(allowed ${name})
  foreach(library IN LISTS ARGN)
    if(library MATCHES "^muntin_")
      get_target_property(inherited ${library} MUNTIN_LAYERS)
      list(APPEND allowed ${inherited})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(muntin_${name} PROPERTIES MUNTIN_LAYERS "${allowed}")
  list(JOIN allowed " " allowed)
  add_custom_command(TARGET muntin_${name} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} "-DALLOWED=${allowed}"
            -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
endfunction()

# muntin_embed(TARGET NAME FILES...)
# Builds data files into TARGET. `#include "NAME.inc"` expands to one `{"file name", R"(contents)"},` per file.
function(muntin_embed target name)
  set(entries "")
  foreach(file IN LISTS ARGN)
    get_filename_component(file_name ${file} NAME)
    file(READ ${file} contents)
    string(APPEND entries "{\"${file_name}\", R\"embedded(${contents})embedded\"},\n")
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  file(WRITE ${output}.new "${entries}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
