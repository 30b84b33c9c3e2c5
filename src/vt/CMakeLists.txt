muntin_layer(vt PUBLIC muntin_base PRIVATE PkgConfig::utf8proc PkgConfig::zstd)
set_source_files_properties(control/interpreter_queries.cpp PROPERTIES COMPILE_DEFINITIONS
  "MUNTIN_VERSION=\"${PROJECT_VERSION}\"")
