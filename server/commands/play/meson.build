sources = files(
  'arena_command.c',
  'coach_commands.c',
  'daily_command.c',
  'daily_results.c',
  'help_commands.c',
  'play_commands.c',
)
