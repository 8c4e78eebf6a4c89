sources = files(
  'house_bot.c',
  'match_update.c',
  'member.c',
  'room.c',
  'room_match.c',
  'room_match_view.c',
)
