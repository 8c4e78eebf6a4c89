sources = files('cluster.c', 'cluster_rpc.c')
