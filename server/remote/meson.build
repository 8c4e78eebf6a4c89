sources = files('find_online.c', 'remote_home.c', 'remote_proxy.c')
