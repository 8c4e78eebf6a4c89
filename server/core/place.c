#include "server/core/place.h"

#include "server/core/away.h"
#include "server/core/player.h"
#include "server/core/table.h"

const Message place_part = {
    PART(Place, FIELD(Place, taken, AS_BOOL),
         FIELD(Place, role, AS_ENUM(NAMES("player", "spectator", "queued", "follower"))),
         FIELD(Place, room, AS_CHARS), FIELD(Place, game, AS_INT), FIELD(Place, private, AS_BOOL),
         FIELD(Place, playing, AS_BOOL), FIELD(Place, seated, AS_BOOL),
         FIELD_NAMED("match", Place, match.text, AS_CHARS))};

Place place_of(const Session *session)
{
    const Member *member = session->player->member;
    if (!member)
        return session->away ? session->away->place : (Place){0};
    Place place = {.taken = true, .role = member->role, .game = member->game};
    const Room *room = member->room;
    if (!room)
        return place;
    SET_STRING(place.room, room->code);
    place.game = room->game;
    place.private = room->private;
    place.playing = room_is_playing(room);
    place.seated = table_is_seated(member);
    if (room->match)
        place.match = match_name(room->match->id);
    return place;
}

int place_game_in_play(const Session *session)
{
    const Match *match = session_live_match(session);
    if (match)
        return match->game;
    return session->away && session->away->place.seated && !session->match
               ? session->away->place.game
               : -1;
}

bool place_has_board(const Session *session)
{
    return session_live_match(session) || place_of(session).playing;
}

bool place_is_in_room(const Session *session)
{
    const Member *member = session->player->member;
    return member ? member->room != NULL : session->away && *session->away->place.room;
}
