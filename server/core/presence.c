#include "server/core/presence.h"

#include "server/core/command.h"
#include "server/core/letters.h"
#include "server/core/place.h"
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
    Place place = place_of(session);
    const Match *match = session_live_match(session);
    int game = *place.room || place.role == ROLE_QUEUED ? place.game : match ? match->game : -1;
    Presence presence = {
        .name = player_shown_name(session->player),
        .doing = place.taken ? by_role[place.role]
                 : match     ? "playing"
                             : "lobby",
        .game = game < 0 ? NULL : games[game]->name,
        .bot = player_is_bot(session->player),
        .address = session_address(session),
    };
    SET_STRING(presence.room, place.private ? "" : place.room);
    return presence;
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

// Each node gets an even share of the list.
static Who gather(const Arcade *arcade, const Buffer *answers, Buffer *listed)
{
    size_t share = MOST_LISTED / (cluster_others(arcade).count + 1);
    int32_t count = presence_list(arcade, share, listed);
    BUFFER_EACH (answers, Answer, answer) {
        const cJSON *json;
        Presence presence;
        count += (int32_t)cJSON_GetNumberValue(cJSON_GetObjectItem(answer->json, "count"));
        cJSON_ArrayForEach (json, cJSON_GetObjectItem(answer->json, "players"))
            if (bind_json(&presence_part, &presence, json, NULL, &(Refusal){0}))
                *BUFFER_PUSH(listed, Presence) = presence;
    }
    Span all = BUFFER_SPAN(listed, Presence);
    return (Who){all, {all.items, MIN(all.count, SHOWN_PLAYERS)}, count};
}

static void answer_who(Arcade *arcade, const char *subject, Asker *asker)
{
    (void)subject;
    Buffer listed = {0};
    Who here = gather(arcade, &(Buffer){0}, &listed);
    inquiry_answer(asker, &who, &here);
    buffer_fini(&listed);
}

const Matter matter_who = {"who", answer_who};

static void on_answers(Task *task)
{
    Buffer listed = {0};
    Who all = gather(task->arcade, &((Inquiry *)task)->answers, &listed);
    session_reply(task->session, &who, &all);
    buffer_fini(&listed);
}

static void run_who(Session *session, const void *request)
{
    (void)request;
    inquiry_run(task_create(session, sizeof(Inquiry), inquiry_fini), POST_EVERYBODY, &matter_who,
                "", on_answers);
}

const Command command_who = {
    .request = EMPTY_REQUEST("who"), .topic = TOPIC_CHAT, .run = run_who, .sends = MESSAGES(&who)};
