// Who is here, and talking to them.
#include "server/core/chat.h"

#include "common/unicode.h"
#include "server/core/broadcast.h"
#include "server/core/command.h"
#include "server/core/player.h"
#include "server/core/room.h"

enum { MOST_IGNORED = 100, MOST_LISTED = 100, SHOWN_PLAYERS = 18 };
// The whole lobby has a pace too, since each line there goes to everybody.
enum { LOBBY_BURST = 20, LOBBY_PACE_MS = 100 };

typedef struct {
    const char *name, *text;
} Words;

typedef struct {
    const char *from, *text, *room;
} Said;

typedef struct {
    const char *name;
    bool on;
} Switched;

typedef struct {
    ShownName name;
    const char *doing, *game, *room;
    bool bot;
} Presence;

typedef struct {
    Span players, shown;
    int32_t count;
} Who;

#define SAID_FIELDS FIELD(Said, from, AS_STRING), FIELD(Said, text, AS_STRING)

static const Message said = {MESSAGE("said", "push.said", Said, SAID_FIELDS,
                                     FIELD(Said, room, AS_STRING, .optional = true))};
static const Message told = {MESSAGE("told", "push.told", Said, SAID_FIELDS)};
static const Message sent = {EMPTY_MESSAGE("sent", "reply.sent")};
static const Message ignoring = {MESSAGE("ignore", "reply.ignore", Switched,
                                         FIELD(Switched, name, AS_STRING),
                                         FIELD_NAMED("ignored", Switched, on, AS_BOOL))};
static const Message chat_set = {
    MESSAGE("chat", "reply.chat", Switched, FIELD(Switched, on, AS_BOOL))};
static const Message presence_part = {
    PART(Presence, FIELD_NAMED("name", Presence, name.text, AS_CHARS),
         FIELD(Presence, bot, AS_BOOL, .optional = true), FIELD(Presence, doing, AS_STRING),
         FIELD(Presence, game, AS_STRING, .optional = true),
         FIELD(Presence, room, AS_STRING, .optional = true))};
static const Message who = {MESSAGE(
    "who", "reply.who", Who, FIELD(Who, players, AS_LIST(presence_part)),
    FIELD(Who, shown, AS_LIST(presence_part), .screen_only = true), FIELD(Who, count, AS_INT))};
static const Message too_fast = {REFUSAL("rate_limited", "error.too_fast")};
static const Message not_here = {REFUSAL("no_player", "error.not_here")};

// `*spent_until` is when the allowance will be whole again.
static bool spend(Session *session, uint64_t *spent_until, uint64_t burst, uint64_t pace)
{
    uint64_t now = session->arcade->deadlines.now, until = MAX(*spent_until, now) + pace;
    if (until > now + burst * pace) {
        session_refuse(session,
                       &(Refusal){.kind = &too_fast,
                                  .limit = burst == CHAT_BURST ? "chat" : "lobby_chat",
                                  .retry_after_ms = (int32_t)(until - now - burst * pace)});
        return false;
    }
    *spent_until = until;
    return true;
}

static Player *find_other(Session *session, const char *name)
{
    Player *player = player_find_online(session->arcade, name);
    if (player && player != session->player)
        return player;
    session_refuse_as(session, &not_here, name);
    return NULL;
}

Player *chat_reach(Session *session, const char *name)
{
    return spend(session, &session->chat_spent_until, CHAT_BURST, CHAT_PACE_MS)
               ? find_other(session, name)
               : NULL;
}

static int64_t *find_ignored(const Player *listener, const Player *speaker)
{
    BUFFER_EACH (&listener->ignored, int64_t, number)
        if (*number == speaker->number)
            return number;
    return NULL;
}

bool chat_ignores(const Player *listener, const Player *speaker)
{
    return find_ignored(listener, speaker) != NULL;
}

static void offer(Broadcast *broadcast, const Session *speaker, Session *listener)
{
    if (listener && listener != speaker && !chat_ignores(listener->player, speaker->player))
        broadcast_send(broadcast, listener);
}

static const Room *room_of(const Session *session)
{
    return session->player->member ? session->player->member->room : NULL;
}

static void run_say(Session *session, const void *request)
{
    Arcade *arcade = session->arcade;
    const Room *room = room_of(session);
    if (!spend(session, &session->chat_spent_until, CHAT_BURST, CHAT_PACE_MS) ||
        (!room && !spend(session, &arcade->lobby_spent_until, LOBBY_BURST, LOBBY_PACE_MS)))
        return;
    Buffer text = {0};
    unicode_append_inert(&text, ((const Words *)request)->text);
    ShownName from = player_shown_name(session->player);
    Broadcast broadcast = {
        .value = {&said, &(Said){from.text, buffer_string(&text), room ? room->code : NULL}}};
    if (room) {
        // While a match runs, the stands cannot prompt the players.
        if (session->player->member->role == ROLE_PLAYER || !room_is_playing(room))
            LIST_EACH (&room->players, Member, link, member)
                offer(&broadcast, session, member_session(member));
        LIST_EACH (&room->spectators, Member, link, member)
            offer(&broadcast, session, member_session(member));
    } else {
        session->hears_lobby = true;
        LIST_EACH (&arcade->sessions, Session, link, other)
            if (other->hears_lobby && other->player && !room_of(other) &&
                !session_live_match(other))
                offer(&broadcast, session, other);
    }
    broadcast_fini(&broadcast);
    buffer_fini(&text);
    session_reply(session, &sent, NULL);
}

static void run_tell(Session *session, const void *object)
{
    const Words *request = object;
    Player *listener = chat_reach(session, request->name);
    if (!listener)
        return;
    Buffer text = {0};
    unicode_append_inert(&text, request->text);
    if (!chat_ignores(listener, session->player))
        session_push(
            listener->session, &told,
            &(Said){.from = player_shown_name(session->player).text, .text = buffer_string(&text)});
    buffer_fini(&text);
    session_reply(session, &sent, NULL);
}

static void run_ignore(Session *session, const void *request)
{
    const Player *other = find_other(session, ((const Words *)request)->name);
    if (!other)
        return;
    Buffer *ignored = &session->player->ignored;
    const int64_t *found = find_ignored(session->player, other);
    if (found || BUFFER_COUNT(ignored, int64_t) == MOST_IGNORED) // when it is full, the oldest goes
        buffer_splice(ignored, found ? (size_t)((const char *)found - ignored->data) : 0,
                      sizeof *found, NULL, 0);
    if (!found)
        *BUFFER_PUSH(ignored, int64_t) = other->number;
    session_reply(session, &ignoring, &(Switched){player_shown_name(other).text, !found});
}

static void run_chat(Session *session, const void *request)
{
    session->hears_lobby = ((const Switched *)request)->on;
    session_reply(session, &chat_set, request);
}

static Presence presence_of(const Session *session)
{
    static const char *const by_role[] = {[ROLE_PLAYER] = "room",
                                          [ROLE_SPECTATOR] = "watching",
                                          [ROLE_QUEUED] = "queue",
                                          [ROLE_FOLLOWER] = "watching"};
    const Member *member = session->player->member;
    const Match *match = session_live_match(session);
    const Room *room = room_of(session);
    int game = room                                    ? room->game
               : member && member->role == ROLE_QUEUED ? member->game
               : match                                 ? match->game
                                                       : -1;
    return (Presence){player_shown_name(session->player),
                      member  ? by_role[member->role]
                      : match ? "playing"
                              : "lobby",
                      game < 0 ? NULL : games[game]->name,
                      room && !room->private ? room->code : NULL, player_is_bot(session->player)};
}

static void run_who(Session *session, const void *request)
{
    (void)request;
    const List *sessions = &session->arcade->sessions;
    Presence listed[MOST_LISTED];
    size_t count = 0;
    for (Link *link = sessions->last; link && count < MOST_LISTED; link = link->previous)
        if (LIST_ITEM(link, Session, link)->player)
            listed[count++] = presence_of(LIST_ITEM(link, Session, link));
    session_reply(session, &who,
                  &(Who){{listed, count},
                         {listed, MIN(count, SHOWN_PLAYERS)},
                         (int32_t)(count < MOST_LISTED ? count : sessions->count)});
}

#define NAME_FIELD FIELD(Words, name, AS_STRING)
#define TEXT_FIELD FIELD(Words, text, AS_STRING, .rest = true, .min = 1, .max = CHAT_LONGEST)

const Command command_who = {
    .request = EMPTY_REQUEST("who"), .topic = TOPIC_CHAT, .run = run_who, .sends = MESSAGES(&who)};
const Command command_say = {.request = REQUEST("say", Words, TEXT_FIELD),
                             .topic = TOPIC_CHAT,
                             .verbatim = true,
                             .run = run_say,
                             .sends = MESSAGES(&sent, &said, &too_fast)};
const Command command_tell = {.request = REQUEST("tell", Words, NAME_FIELD, TEXT_FIELD),
                              .topic = TOPIC_CHAT,
                              .verbatim = true,
                              .run = run_tell,
                              .sends = MESSAGES(&sent, &told, &not_here)};
const Command command_ignore = {.request = REQUEST("ignore", Words, NAME_FIELD),
                                .topic = TOPIC_CHAT,
                                .run = run_ignore,
                                .sends = MESSAGES(&ignoring)};
const Command command_chat = {.request = REQUEST("chat", Switched, FIELD(Switched, on, AS_BOOL)),
                              .topic = TOPIC_CHAT,
                              .run = run_chat,
                              .sends = MESSAGES(&chat_set)};
