sources = files(
  'changes.c',
  'loader.c',
  'name.c',
  'password.c',
  'place.c',
  'play_key.c',
  'player.c',
  'player_matches.c',
  'reconnect_grace.c',
  'results.c',
  'saver.c',
  'token.c',
)
