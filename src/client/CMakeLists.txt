muntin_layer(client PUBLIC muntin_protocol muntin_config)
