muntin_layer(approval PUBLIC muntin_base PRIVATE muntin_git PkgConfig::re2)
muntin_embed(muntin_approval hazards ${CMAKE_CURRENT_SOURCE_DIR}/hazards.json)
muntin_embed(muntin_approval knowledge
  ${CMAKE_CURRENT_SOURCE_DIR}/yolo/patterns.json ${CMAKE_CURRENT_SOURCE_DIR}/yolo/programs.json)
muntin_batch(muntin_approval)
