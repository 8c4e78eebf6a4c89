games_lib = static_library(
  'games',
  'baseball.c',
  'game.c',
  'hangman.c',
  'registry.c',
  'rogue.c',
  'rogue_combat.c',
  'rogue_data.c',
  'rogue_messages.c',
  'words.c',
  dependencies: protocol,
)
games = declare_dependency(link_with: games_lib, dependencies: protocol)
