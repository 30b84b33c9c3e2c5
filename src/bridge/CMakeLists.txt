muntin_layer(bridge PUBLIC muntin_ui)
muntin_batch(muntin_bridge)
