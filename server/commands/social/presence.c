#include "server/commands/social/presence.h"

#include "server/commands/social/social.h"
#include "server/players/player_matches.h"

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
    PlaceView place = place_view(session->player);
    const Match *match = player_live_match(session->player);
    int game = *place.room || place.role == ROLE_QUEUED ? place.game : match ? match->game : -1;
    Presence presence = {
        .name = player_shown_name(session->player),
        .doing = place.role != ROLE_NONE ? by_role[place.role]
                 : match                 ? "playing"
                                         : "lobby",
        .game = game < 0 ? NULL : games[game]->name,
        .bot = player_is_bot(session->player),
        .address = session_address(session),
    };
    SET_STRING(presence.room, place.private ? "" : place.room);
    return presence;
}

int32_t presence_list(const Sessions *sessions, size_t most, Buffer *listed)
{
    size_t count = 0;
    for (Link *link = sessions->all.last; link && count < most; link = link->previous) {
        if (LIST_ITEM(link, Session, link)->player) {
            *BUFFER_PUSH(listed, Presence) = presence_of(LIST_ITEM(link, Session, link));
            count++;
        }
    }
    return (int32_t)(count < most ? count : sessions->all.count);
}

// Each node gets an even share of the list.
static Who gather(const Sessions *sessions, const Buffer *answers, Buffer *listed)
{
    size_t share = MOST_LISTED / (cluster_others(cluster_of(sessions)).count + 1);
    int32_t count = presence_list(sessions, share, listed);
    BUFFER_EACH (answers, RpcAnswer, answer) {
        const Who *theirs = answer->copy.value.object;
        count += theirs->count;
        buffer_append(listed, theirs->players.items, theirs->players.count * sizeof(Presence));
    }
    Span all = BUFFER_SPAN(listed, Presence);
    return (Who){all, {all.items, MIN(all.count, SHOWN_PLAYERS)}, count};
}

static void serve_who(Sessions *sessions, const char *subject, RpcCall *call)
{
    (void)subject;
    Buffer listed = {0};
    Who here = gather(sessions, &(Buffer){0}, &listed);
    here.shown = (Span){0};
    rpc_answer(call, &here);
    buffer_fini(&listed);
}

const RpcMethod rpc_who = {"who", &who, serve_who};

static void on_answers(Task *task)
{
    Buffer listed = {0};
    Who all = gather(task->sessions, &((Rpc *)task)->answers, &listed);
    session_reply(task->session, &who, &all);
    buffer_fini(&listed);
}

static void run_who(Session *session, const void *request)
{
    (void)request;
    rpc_run(task_create(session, sizeof(Rpc), rpc_fini), NODE_ALL, &rpc_who, "", on_answers);
}

const Command command_who = {.request = EMPTY_REQUEST("who"),
                             .topic = TOPIC_COMPANY,
                             .run = run_who,
                             .sends = MESSAGES(&who)};
