muntin_layer(ui PUBLIC muntin_client PRIVATE PkgConfig::ncurses)
