sources = files(
  'account_load.c',
  'connection_commands.c',
  'export_command.c',
  'login_commands.c',
  'login_reply.c',
  'owner_commands.c',
  'preferences.c',
  'register_command.c',
  'ticket_commands.c',
  'token_commands.c',
  'wrong_guess.c',
)
