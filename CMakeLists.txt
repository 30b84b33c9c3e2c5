cmake_minimum_required(VERSION 3.22)
project(muntin VERSION 0.2.0 LANGUAGES CXX)
set(RELEASE_DATE 2027-01-04)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

option(MUNTIN_TESTS "Build the tests and benchmarks" ON)
option(MUNTIN_BATCH "Compile several sources at a time" ON)
option(MUNTIN_WERROR "Treat warnings as errors" OFF)

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${MUNTIN_WERROR}>:-Werror>)
# The shapes of plain types are instantiated once, in protocol/shape.cpp.
add_compile_options($<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-undefined-var-template>)

include(cmake/libraries.cmake)
include(cmake/layer.cmake)

# A layer may include only the layers that it links, and the build checks that.
add_subdirectory(src/base)
add_subdirectory(adapters)
add_subdirectory(src/vt)
add_subdirectory(src/agents)
add_subdirectory(src/git)
add_subdirectory(src/approval)
add_subdirectory(src/protocol)
add_subdirectory(src/config)
add_subdirectory(src/client)
add_subdirectory(src/serve)
add_subdirectory(src/ui)
add_subdirectory(src/bridge)
add_subdirectory(src/relay)
add_subdirectory(src/cli)

# Only main includes these two.
add_subdirectory(src/host)
add_subdirectory(src/runtime)

add_executable(muntin src/main.cpp)
target_link_libraries(muntin PRIVATE muntin_cli muntin_host muntin_runtime)
include(cmake/install.cmake)

if(MUNTIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
