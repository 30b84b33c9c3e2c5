muntin_layer(protocol PUBLIC muntin_vt muntin_adapters)
