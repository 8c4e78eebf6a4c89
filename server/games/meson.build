sources = files('registry.c')
