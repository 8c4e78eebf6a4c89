#include "server/core/presence.h"

#include "server/core/command.h"
#include "server/core/room.h"

enum { MOST_LISTED = 100, SHOWN_PLAYERS = 18 };

typedef struct {
    Span players, shown;
    int32_t count;
} Who;

static const Message presence_part = {PART(Presence, PRESENCE_FIELDS)};
static const Message who = {MESSAGE(
    "who", "reply.who", Who, FIELD(Who, players, AS_LIST(presence_part)),
    FIELD(Who, shown, AS_LIST(presence_part), .screen_only = true), FIELD(Who, count, AS_INT))};

static Presence presence_of(const Session *session)
{
    static const char *const by_role[] = {[ROLE_PLAYER] = "room",
                                          [ROLE_SPECTATOR] = "watching",
                                          [ROLE_QUEUED] = "queue",
                                          [ROLE_FOLLOWER] = "watching"};
    const Member *member = session->player->member;
    const Match *match = session_live_match(session);
    const Room *room = member ? member->room : NULL;
    int game = room                                    ? room->game
               : member && member->role == ROLE_QUEUED ? member->game
               : match                                 ? match->game
                                                       : -1;
    return (Presence){
        .name = player_shown_name(session->player),
        .doing = member  ? by_role[member->role]
                 : match ? "playing"
                         : "lobby",
        .game = game < 0 ? NULL : games[game]->name,
        .room = room && !room->private ? room->code : NULL,
        .bot = player_is_bot(session->player),
        .address = session_address(session),
    };
}

int32_t presence_list(const Arcade *arcade, size_t most, Buffer *listed)
{
    size_t count = 0;
    for (Link *link = arcade->sessions.last; link && count < most; link = link->previous) {
        if (LIST_ITEM(link, Session, link)->player) {
            *BUFFER_PUSH(listed, Presence) = presence_of(LIST_ITEM(link, Session, link));
            count++;
        }
    }
    return (int32_t)(count < most ? count : arcade->sessions.count);
}

static void run_who(Session *session, const void *request)
{
    (void)request;
    Buffer listed = {0};
    int32_t count = presence_list(session->arcade, MOST_LISTED, &listed);
    Span all = BUFFER_SPAN(&listed, Presence);
    session_reply(session, &who, &(Who){all, {all.items, MIN(all.count, SHOWN_PLAYERS)}, count});
    buffer_fini(&listed);
}

const Command command_who = {
    .request = EMPTY_REQUEST("who"), .topic = TOPIC_CHAT, .run = run_who, .sends = MESSAGES(&who)};
