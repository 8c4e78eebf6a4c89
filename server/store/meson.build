store_lib = static_library(
  'store',
  'accounts.c',
  'backup.c',
  'batch.c',
  'boards.c',
  'copy.c',
  'matches.c',
  'post.c',
  'sanctions.c',
  'schema.c',
  'sql.c',
  'sqlite.c',
  'store.c',
  'tokens.c',
  postgres.found() ? 'postgres.c' : 'postgres_absent.c',
  dependencies: [common, sqlite, postgres],
)
store = declare_dependency(link_with: store_lib, dependencies: common)
