#include "server/core/entrance.h"

#include "server/core/away.h"
#include "server/core/letters.h"
#include "server/core/player.h"
#include "server/core/preferences.h"
#include "server/core/stand_in.h"
#include "server/core/table.h"
#include "server/core/table_view.h"

const Message entrance_logged_in = {
    MESSAGE("logged_in", "reply.logged_in", Welcome, WELCOME_FIELDS,
            FIELD_NAMED("current", Welcome, current.text, AS_CHARS, .optional = true),
            FIELD(Welcome, room, AS_POINTER(room_listed)),
            FIELD(Welcome, watching, AS_BOOL, .optional = true),
            FIELD(Welcome, left_behind, AS_BOOL, .optional = true),
            FIELD(Welcome, set_aside, AS_INT, .optional = true))};

void entrance_welcome(Session *session, const Message *message, Welcome welcome)
{
    const Player *player = session->player;
    size_t count = 0;
    GameScratch *views = memory_resize(NULL, player->matches.count * sizeof *views);
    Value *values = memory_resize(NULL, (player->matches.count + 1) * sizeof *values);
    LIST_EACH (&player->matches, Match, link, match) {
        values[count] = match_view(match, &views[count]);
        count++;
    }
    TableView table = {0};
    if (player->member && table_is_seated(player->member)) {
        const Room *room = player->member->room;
        table_view_init(&table, room, player->member->seat, room->match->events.length);
        values[count++] = table.moved.view;
    }
    if (player->registration)
        preferences_meet(session);
    welcome.name = player_name(player);
    welcome.matches = (Span){values, count};
    session_reply_saved(session, player, message, &welcome);
    table_view_fini(&table);
    free(values);
    free(views);
}

// Where it is not known which match the player was in, none is current, rather than a wrong one.
static Match *match_to_resume(const Player *player)
{
    if (player->member && table_is_seated(player->member))
        return player->member->room->match;
    LIST_EACH (&player->matches, Match, link, match)
        if (match->id == player->current || player->matches.count == 1)
            return match;
    return NULL;
}

static void on_place_sought(Task *task)
{
    const Buffer *answers = &((Inquiry *)task)->answers;
    if (answers->length)
        away_return(task->session, BUFFER_ITEMS(answers, Answer)->node);
    else
        session_redraw(task->session);
}

void entrance_enter(Session *session, Player *player, int32_t set_aside)
{
    const Player *guest = session->player;
    bool left_behind = !guest->registration && (guest->matches.count || guest->finished.count);
    session_become(session, player);
    stand_in_hand_back(player);
    session->match = match_to_resume(player);
    Welcome welcome = {.left_behind = left_behind, .set_aside = set_aside};
    const Member *member = player->member;
    RoomView room;
    if (member && member->room) {
        room = room_view(member->room);
        welcome.room = &room;
        welcome.watching = member->role == ROLE_SPECTATOR;
        if (!welcome.watching)
            room_announce(member->room, "back", member->name, session);
    }
    if (session->match)
        welcome.current = match_name(session->match->id);
    entrance_welcome(session, &entrance_logged_in, welcome);
    inquiry_run(task_create(session, sizeof(Inquiry), inquiry_fini),
                member ? NODE_HERE : POST_EVERYBODY, &matter_place, player_shown_name(player).text,
                on_place_sought);
}
