muntin_layer(adapters PUBLIC muntin_base)
