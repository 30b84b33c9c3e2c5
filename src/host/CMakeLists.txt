muntin_layer(host PUBLIC muntin_protocol)
muntin_batch(muntin_host)
