sources = files(
  'challenge_command.c',
  'chat.c',
  'matchmaking.c',
  'presence.c',
  'room_commands.c',
  'room_list.c',
  'watch_commands.c',
)
