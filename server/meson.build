subdir('games')
subdir('store')
subdir('core')
subdir('net')

server_sources = files('main.c', 'options.c', 'verify.c')
