muntin_layer(host PUBLIC muntin_protocol)
