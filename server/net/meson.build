sources = files(
  'accept.c',
  'listeners.c',
  'local_socket.c',
  'server.c',
  'socket.c',
  'tls_layer.c',
  'workers.c',
  openssl.found() ? 'tls_openssl.c' : 'tls_absent.c',
)
needs = [uv, openssl]
