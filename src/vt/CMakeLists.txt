muntin_layer(vt PUBLIC muntin_base PRIVATE PkgConfig::utf8proc)
