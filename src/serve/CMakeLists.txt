muntin_layer(serve PUBLIC muntin_client)
set_source_files_properties(schema.cpp PROPERTIES COMPILE_DEFINITIONS MUNTIN_VERSION="${PROJECT_VERSION}")
muntin_batch(muntin_serve)
