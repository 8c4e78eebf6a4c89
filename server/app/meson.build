sources = files('app.c', 'metrics.c', 'registry.c', 'schema.c')
