sources = files(
  'departed.c',
  'house_bot.c',
  'match_clocks.c',
  'match_update.c',
  'member.c',
  'queue_result.c',
  'room.c',
  'room_loader.c',
  'room_match.c',
  'room_match_view.c',
  'room_record.c',
  'room_saver.c',
)
