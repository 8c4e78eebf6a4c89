store_lib = static_library(
  'store',
  'accounts.c',
  'backup.c',
  'batch.c',
  'boards.c',
  'matches.c',
  'sanctions.c',
  'schema.c',
  'sqlite.c',
  'store.c',
  'tokens.c',
  dependencies: [common, sqlite],
)
store = declare_dependency(link_with: store_lib, dependencies: common)
