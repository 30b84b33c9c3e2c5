muntin_layer(client PUBLIC muntin_protocol muntin_config muntin_git)
muntin_batch(muntin_client)
