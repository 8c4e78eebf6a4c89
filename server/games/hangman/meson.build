sources = files('hangman.c', 'hangman_coach.c', 'hangman_coop.c', 'words.c')
