muntin_layer(cli PUBLIC muntin_ui PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS MUNTIN_VERSION="${PROJECT_VERSION}")
