net_lib = static_library(
  'net',
  'connection.c',
  'gate.c',
  'listeners.c',
  'local_socket.c',
  'secured.c',
  'server.c',
  'socket.c',
  'workers.c',
  openssl.found() ? 'tls_openssl.c' : 'tls_absent.c',
  dependencies: [core, uv, openssl],
)
net = declare_dependency(link_with: net_lib, dependencies: [core, uv])
