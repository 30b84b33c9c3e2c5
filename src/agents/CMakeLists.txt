muntin_layer(agents PUBLIC muntin_vt PRIVATE PkgConfig::re2)
file(GLOB rule_files CONFIGURE_DEPENDS */*.json)
muntin_embed(muntin_agents rule_files ${rule_files})
