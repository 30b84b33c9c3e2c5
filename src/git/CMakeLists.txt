muntin_layer(git PUBLIC muntin_base)
muntin_batch(muntin_git)
