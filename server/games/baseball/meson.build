sources = files('baseball.c', 'baseball_coach.c', 'baseball_duel.c', 'baseball_search.c')
