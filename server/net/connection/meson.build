sources = files('connection.c', 'connection_input.c', 'scheduler.c')
