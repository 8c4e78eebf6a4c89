sources = files('history_commands.c', 'match_fetch.c', 'stats.c', 'top_command.c')
