muntin_layer(approval PUBLIC muntin_base PRIVATE PkgConfig::re2)
muntin_embed(muntin_approval hazards ${CMAKE_CURRENT_SOURCE_DIR}/hazards.json)
muntin_batch(muntin_approval)
