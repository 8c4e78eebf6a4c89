subdir('games')
subdir('store')
subdir('core')
subdir('net')

server_sources = files('admin_client.c', 'main.c', 'options.c', 'verify.c')
