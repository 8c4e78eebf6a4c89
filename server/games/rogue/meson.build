sources = files(
  'rogue.c',
  'rogue_coach.c',
  'rogue_combat.c',
  'rogue_data.c',
  'rogue_messages.c',
  'rogue_party.c',
  'rogue_solver.c',
)
