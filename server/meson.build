# Each folder is one library, and may use only those before it. scripts/check-layers reads this list.
layers = [
  'games/common',
  'games/hangman',
  'games/baseball',
  'games/rogue',
  'games',
  'store',
  'match',
  'scores',
  'content',
  'runtime',
  'players',
  'session',
  'cluster',
  'rooms',
  'remote',
  'commands/records',
  'commands/play',
  'commands/social',
  'commands/account',
  'commands/admin',
  'codecs',
  'app',
  'net/connection',
  'net/web',
  'net',
]

server = declare_dependency(dependencies: [protocol, math])
foreach folder : layers
  # The folder's own file sets `sources`, and `needs` if it uses another project's library.
  needs = []
  subdir(folder)
  layer = static_library(folder.underscorify(), sources, dependencies: [server, needs])
  server = declare_dependency(link_with: layer, dependencies: [protocol, math])
endforeach

server_sources = files('admin_client.c', 'main.c', 'options.c', 'verify.c')
