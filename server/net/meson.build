net_lib = static_library(
  'net',
  'connection.c',
  'server.c',
  'workers.c',
  dependencies: [core, uv],
)
net = declare_dependency(link_with: net_lib, dependencies: [core, uv])
