sources = files(
  'accounts.c',
  'backup.c',
  'batch.c',
  'boards.c',
  'cluster_bus.c',
  'copy.c',
  'daily.c',
  'matches.c',
  'rooms.c',
  'sanctions.c',
  'schema.c',
  'sql.c',
  'sqlite.c',
  'store.c',
  'tokens.c',
  postgres.found() ? 'postgres.c' : 'postgres_absent.c',
)
needs = [sqlite, postgres]
