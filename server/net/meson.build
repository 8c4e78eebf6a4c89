web_sources = 'web_absent.c'
if websockets.found()
  web_sources = ['web/context.c', 'web/http.c', 'web/websocket.c']
endif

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
  web_sources,
  dependencies: [core, uv, openssl, websockets],
)
net = declare_dependency(link_with: net_lib, dependencies: [core, uv])
