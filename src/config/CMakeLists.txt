muntin_layer(config PUBLIC muntin_adapters muntin_agents muntin_approval muntin_git muntin_protocol)
muntin_embed(muntin_config schema ${CMAKE_CURRENT_SOURCE_DIR}/config.schema.json)
muntin_batch(muntin_config)
