games_lib = static_library(
  'games',
  'baseball.c',
  'baseball_duel.c',
  'game.c',
  'hangman.c',
  'hangman_coop.c',
  'house_play.c',
  'race.c',
  'registry.c',
  'rogue.c',
  'rogue_combat.c',
  'rogue_data.c',
  'rogue_messages.c',
  'rogue_party.c',
  'words.c',
  dependencies: protocol,
)
games = declare_dependency(link_with: games_lib, dependencies: protocol)
