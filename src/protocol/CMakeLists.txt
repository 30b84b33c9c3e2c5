muntin_layer(protocol PUBLIC muntin_vt muntin_adapters muntin_agents)
# A test replaces version.cpp, and the parts of the operation table share their short names.
muntin_batch(muntin_protocol ALONE version.cpp operations.cpp agent_operations.cpp automation_operations.cpp
             remote_link.cpp)
