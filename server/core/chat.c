// Talking to a room, the lobby or one player.
#include "server/core/chat.h"

#include "common/unicode.h"
#include "server/core/broadcast.h"
#include "server/core/command.h"
#include "server/core/player.h"
#include "server/core/room.h"
#include "server/core/sanctions.h"

enum { MOST_IGNORED = 100 };
// The whole lobby has a pace too, since each line there goes to everybody.
static const Rate lobby_rate = {"lobby_chat", .burst = 20, .pace_ms = 100};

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
static const Message not_here = {REFUSAL("no_player", "error.not_here")};

static bool may_speak(Session *session, bool in_lobby)
{
    Arcade *arcade = session->arcade;
    uint64_t now = arcade->deadlines.now;
    Refusal refusal;
    if (sanctions_allow(arcade, sanctions_against(session, SANCTION_MUTE), &refusal) &&
        allowance_take(&session->chat, (Rate){"chat", arcade->limits.chat_burst, CHAT_PACE_MS}, now,
                       &refusal) &&
        (!in_lobby || allowance_take(&arcade->lobby_chat, lobby_rate, now, &refusal)))
        return true;
    session_refuse(session, &refusal);
    return false;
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
    return may_speak(session, false) ? find_other(session, name) : NULL;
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
    if (!may_speak(session, !room))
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
                (!session_live_match(other) || other->screen.layout == LAYOUT_PAGE))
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

#define NAME_FIELD FIELD(Words, name, AS_STRING)
#define TEXT_FIELD FIELD(Words, text, AS_STRING, .rest = true, .min = 1, .max = CHAT_LONGEST)

const Command command_say = {.request = REQUEST("say", Words, TEXT_FIELD),
                             .topic = TOPIC_CHAT,
                             .verbatim = true,
                             .run = run_say,
                             .sends = MESSAGES(&sent, &said, &refusal_muted)};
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
