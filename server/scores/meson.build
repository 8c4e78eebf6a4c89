sources = files(
  'arena_score.c',
  'badges.c',
  'counters.c',
  'glicko.c',
  'ranking.c',
  'rated_pairs.c',
  'rating.c',
  'tally.c',
)
