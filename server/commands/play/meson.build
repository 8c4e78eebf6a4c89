sources = files(
  'arena_command.c',
  'coach_commands.c',
  'daily_command.c',
  'help_commands.c',
  'play_commands.c',
)
