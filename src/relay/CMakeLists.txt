muntin_layer(relay PUBLIC muntin_client PRIVATE muntin_ui)
