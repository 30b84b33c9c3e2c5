muntin_layer(cli PUBLIC muntin_bridge muntin_relay muntin_serve muntin_ui PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS MUNTIN_VERSION="${PROJECT_VERSION}")
file(GLOB completion_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/completions/muntin.*)
muntin_embed(muntin_cli completions ${completion_scripts})

configure_file(${PROJECT_SOURCE_DIR}/packaging/manual/head.roff head.roff @ONLY)
muntin_embed(muntin_cli manual ${CMAKE_CURRENT_BINARY_DIR}/head.roff ${PROJECT_SOURCE_DIR}/packaging/manual/tail.roff)
muntin_batch(muntin_cli)
