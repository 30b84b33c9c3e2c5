muntin_layer(protocol PUBLIC muntin_vt muntin_adapters muntin_agents)
# A test replaces version.cpp.
muntin_batch(muntin_protocol ALONE version.cpp)
