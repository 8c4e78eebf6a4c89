sources = files('badges.c', 'counters.c', 'glicko.c', 'ranking.c')
