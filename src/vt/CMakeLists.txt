muntin_layer(vt PUBLIC muntin_base PRIVATE PkgConfig::lz4 PkgConfig::utf8proc)
set_source_files_properties(control/interpreter_queries.cpp PROPERTIES COMPILE_DEFINITIONS
  "MUNTIN_VERSION=\"${PROJECT_VERSION}\"")
