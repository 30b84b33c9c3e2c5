muntin_layer(config PUBLIC muntin_adapters muntin_agents)
