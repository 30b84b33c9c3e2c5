muntin_layer(git PUBLIC muntin_base)
