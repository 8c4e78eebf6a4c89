#include "server/rooms/match_update.h"

#include "server/session/large_reply.h"

#define SCREEN_FIELDS                                                       \
    FIELD(Moved, players, AS_LIST(message_text_item), .screen_only = true), \
        FIELD(Moved, seating, AS_VALUE, .screen_only = true),               \
        FIELD(Moved, quiet, AS_BOOL, .screen_only = true),                  \
        FIELD(Moved, mode, AS_ENUM(mode_names), .screen_only = true),       \
        FIELD(Moved, game, AS_STRING, .screen_only = true),                 \
        FIELD(Moved, mark, AS_STRING, .screen_only = true),                 \
        FIELD(Moved, starts_at, AS_INT, .screen_only = true),               \
        FIELD(Moved, closes_at, AS_INT, .screen_only = true),               \
        FIELD(Moved, over, AS_BOOL, .screen_only = true),                   \
        FIELD(Moved, invite, AS_BOOL, .screen_only = true)

static const Field moved_fields[] = {FIELD(Moved, events, AS_EVENTS),
                                     FIELD(Moved, view, AS_VALUE),
                                     FIELD(Moved, badges, AS_LIST(badge_part), .optional = true),
                                     SCREEN_FIELDS,
                                     {0}};

const Message play_moved = {"moved", "reply.moved", sizeof(Moved), moved_fields};
const Message play_update = {"update", "push.update", sizeof(Moved), moved_fields};
const Message play_looked = {MESSAGE("looked", "reply.looked", Moved, FIELD(Moved, view, AS_VALUE),
                                     FIELD_NAMED("history", Moved, events, AS_EVENTS),
                                     SCREEN_FIELDS)};

void match_update_mark(Moved *moved, const Match *match)
{
    moved->starts_at = (int64_t)match->day * SECONDS_A_DAY;
    moved->closes_at = match_closes_at(match);
    if (match->mode == MODE_PRACTICE)
        moved->mark = "practice";
    else if (match->hinted)
        moved->mark = "hinted";
    else if (match->day && match_has_expired(match))
        moved->mark = "expired";
    else if (match->day && match->sealed)
        moved->mark = match->status == STATUS_PLAYING ? "daily" : "sealed";
}

void match_update_send_look(Session *session, const Moved *moved)
{
    large_reply_send_copy(session, (Value){&play_looked, moved},
                          large_reply_size_of_events(moved->events.length));
}
