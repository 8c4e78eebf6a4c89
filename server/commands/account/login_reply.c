#include "server/commands/account/login_reply.h"

#include "server/commands/account/account.h"
#include "server/commands/account/preferences.h"
#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
#include "server/remote/remote_home.h"
#include "server/remote/remote_proxy.h"
#include "server/rooms/room_match.h"
#include "server/rooms/room_match_view.h"

const Message reply_logged_in = {
    MESSAGE("logged_in", "reply.logged_in", LoginReply, LOGIN_REPLY_FIELDS,
            FIELD_NAMED("current", LoginReply, current.text, AS_CHARS, .optional = true),
            FIELD(LoginReply, room, AS_POINTER(room_listed)),
            FIELD(LoginReply, voided, AS_BOOL, .optional = true),
            FIELD(LoginReply, watching, AS_BOOL, .optional = true),
            FIELD(LoginReply, left_behind, AS_BOOL, .optional = true),
            FIELD(LoginReply, set_aside, AS_INT, .optional = true))};

const Message refusal_seated = {REFUSAL("in_room", "error.seated")};

bool login_check_unseated(const Session *session, int64_t id, Refusal *refusal)
{
    return session->player->id == id || !place_is_binding(session->player) ||
           refusal_set(refusal, &refusal_seated, place_view(session->player).room);
}

void login_reply_send(Session *session, const Message *message, LoginReply reply)
{
    const Player *player = session->player;
    size_t count = 0;
    GameScratch *views = memory_resize(NULL, player->matches.count * sizeof *views);
    Value *values = memory_resize(NULL, (player->matches.count + 1) * sizeof *values);
    LIST_EACH (&player->matches, Match, link, match) {
        values[count] = match_view(match, 0, &views[count]);
        count++;
    }
    RoomMatchView in_room = {0};
    const Member *member = member_of(player);
    if (member && member_is_seated(member)) {
        room_match_view_init(&in_room, member->room, member->seat,
                             member->room->match->events.length);
        values[count++] = in_room.moved.view;
    }
    if (player->registration)
        preferences_merge(session);
    reply.name = player_name(player);
    reply.matches = (Span){values, count};
    session_reply_saved(session, player, message, &reply);
    room_match_view_fini(&in_room);
    free(values);
    free(views);
}

// Where it is not known which match the player was in, none is current, rather than a wrong one.
static void choose_current_match(Player *player)
{
    if (!player_live_match(player))
        player->current =
            player->matches.count == 1 ? LIST_ITEM(player->matches.first, Match, link) : NULL;
}

static void on_place_found(Task *task)
{
    const Buffer *answers = &((Rpc *)task)->answers;
    if (answers->length)
        remote_forward(task->session, BUFFER_ITEMS(answers, RpcAnswer)->node, &command_rejoin, NULL,
                       false);
    else
        session_redraw(task->session);
}

void login_enter(Session *session, Player *player, int32_t set_aside)
{
    const Player *guest = session->player;
    bool left_behind = !guest->registration && (guest->matches.count || guest->finished.count);
    if (player->session && player != guest) {
        session_dismiss(player->session, &push_replaced); // first, so that no request is run again
        remote_suspend(player);
    }
    if (!guest->registration && guest != player)
        BUFFER_EACH (&guest->ignored, int64_t, id)
            if (*id != player->id && !player_find_ignored(player, *id))
                player_toggle_ignored(player, *id);
    session_become(session, player);
    results_expire_dailies(player);
    choose_current_match(player);
    Member *member = member_rejoin(session, session);
    LoginReply reply = {.left_behind = left_behind, .set_aside = set_aside};
    RoomView room;
    if (member) {
        room = room_view(member->room);
        reply.room = &room;
        reply.watching = member->spectator;
        reply.voided = member->missed_void;
        member->missed_void = false;
    }
    if (player->current)
        reply.current = match_name(player->current->id);
    else if (member && member_is_seated(member))
        reply.current = match_name(member->room->match->id);
    login_reply_send(session, &reply_logged_in, reply);
    rpc_run(task_create(session, sizeof(Rpc), rpc_fini), player->place ? NODE_HERE : NODE_ALL,
            &rpc_place, player_shown_name(player).text, on_place_found);
}
