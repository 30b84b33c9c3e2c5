muntin_layer(relay PUBLIC muntin_client)
