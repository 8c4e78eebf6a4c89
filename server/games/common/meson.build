sources = files('game.c', 'race.c', 'solo.c')
