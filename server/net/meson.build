web_sources = 'web_absent.c'
web_libraries = []
if has_web
  web_sources = ['web/http.c', 'web/http_request.c', 'web/upgrade.c', 'web/websocket.c']
  web_libraries = [llhttp, wslay]
endif

net_lib = static_library(
  'net',
  'connection.c',
  'connection_input.c',
  'gate.c',
  'listeners.c',
  'local_socket.c',
  'scheduler.c',
  'secured.c',
  'server.c',
  'socket.c',
  'workers.c',
  openssl.found() ? 'tls_openssl.c' : 'tls_absent.c',
  web_sources,
  dependencies: [core, uv, openssl, web_libraries],
)
net = declare_dependency(link_with: net_lib, dependencies: [core, uv])
