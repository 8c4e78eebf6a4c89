// Talking to a room, the lobby or one player.
#include "server/core/chat.h"

#include "common/unicode.h"
#include "server/core/away.h"
#include "server/core/command.h"
#include "server/core/letters.h"
#include "server/core/player.h"
#include "server/core/room.h"
#include "server/core/seek.h"

// The whole lobby has a pace too, since each line there goes to everybody.
static const Rate lobby_rate = {"lobby_chat", .burst = 20, .pace_ms = 100};

// And so has an address, whose every new connection is a new guest.
static const Rate address_rate = {"chat", .burst = 60, .pace_ms = 100};
static const Rate address_lobby_rate = {"lobby_chat", .burst = 10, .pace_ms = 400};

typedef struct {
    const char *name, *text;
} Words;

typedef struct {
    const char *from, *text, *room, *to;
    int64_t speaker;
} Said;

typedef struct {
    Seek seek;
    char text[CHAT_LONGEST * 4 + 1];
} Telling;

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

static bool spend(Session *session, Allowance *allowance, Rate rate)
{
    Refusal refusal;
    bool allowed = allowance_take(allowance, rate, session->arcade->deadlines.now, &refusal);
    if (!allowed)
        session_refuse(session, &refusal);
    return allowed;
}

bool chat_take_turn(Session *session)
{
    Tab *address = session->peer.tab;
    return spend(session, &session->chat,
                 (Rate){"chat", session->arcade->limits.chat_burst, CHAT_PACE_MS}) &&
           (!address || spend(session, &address->chat, address_rate));
}

static bool take_lobby_turn(Session *session)
{
    Tab *address = session->peer.tab;
    return (!address || spend(session, &address->lobby_chat, address_lobby_rate)) &&
           spend(session, &session->arcade->lobby_chat, lobby_rate);
}

void chat_push(Arcade *arcade, const char *name, int64_t speaker, Value value)
{
    const Player *listener = player_find_online(arcade, name);
    Broadcast broadcast = {value, speaker};
    broadcast_send(&broadcast, listener ? listener->session : NULL);
    broadcast_fini(&broadcast);
}

// In a terminal it would break into a match, but the page has a place for it.
static void deliver_lobby_line(Subscription *subscription, Broadcast *broadcast)
{
    Session *session = CONTAINER_OF(subscription, Session, subscription);
    if (session->hears_lobby && session->player && !place_is_in_room(session) &&
        (!session_live_match(session) || session->screen.layout == LAYOUT_PAGE))
        broadcast_send(broadcast, session);
}

static void on_lobby_line(const Delivery *delivery, const void *letter)
{
    channel_publish(delivery->arcade, &delivery->arcade->everybody, deliver_lobby_line,
                    (Value){&said, letter}, ((const Said *)letter)->speaker);
}

static void on_whisper(const Delivery *delivery, const void *letter)
{
    const Said *line = letter;
    chat_push(delivery->arcade, line->to, line->speaker, (Value){&told, line});
}

#define SPEAKER_FIELD FIELD(Said, speaker, AS_INT)
const LetterKind letter_lobby = {LETTER("lobby", Said, SAID_FIELDS, SPEAKER_FIELD), on_lobby_line};
const LetterKind letter_whisper = {
    LETTER("whisper", Said, SAID_FIELDS, SPEAKER_FIELD, FIELD(Said, to, AS_STRING)), on_whisper};

// While a match runs, the stands cannot prompt the players.
static void say_in_room(const Member *speaker, const Said *line)
{
    if (speaker->role == ROLE_PLAYER || !room_is_playing(speaker->room))
        room_tell_players(speaker->room, (Value){&said, line}, line->speaker, NULL);
    room_tell_spectators(speaker->room, (Value){&said, line}, line->speaker);
}

static void run_say(Session *session, const void *request)
{
    Arcade *arcade = session->arcade;
    bool in_room = place_is_in_room(session);
    if (!chat_take_turn(session) || (!in_room && !take_lobby_turn(session)))
        return;
    Buffer text = {0};
    unicode_append_inert(&text, ((const Words *)request)->text);
    ShownName from = player_shown_name(session->player);
    Said line = {from.text, buffer_string(&text), .speaker = session->player->number};
    if (in_room) {
        line.room = session->player->member->room->code;
        say_in_room(session->player->member, &line);
    } else {
        session->hears_lobby = true;
        cluster_send(arcade, NODE_HERE, &letter_lobby, &line);
        cluster_spread(arcade, &letter_lobby, &line);
    }
    buffer_fini(&text);
    session_reply(session, &sent, NULL);
}

static void on_listener_sought(Task *task)
{
    Telling *telling = (Telling *)task;
    const Player *speaker = task->session->player;
    if (!seek_found_other(&telling->seek))
        return;
    Buffer text = {0};
    unicode_append_inert(&text, telling->text);
    cluster_send(task->arcade, telling->seek.found.node, &letter_whisper,
                 &(Said){player_shown_name(speaker).text, buffer_string(&text),
                         .to = telling->seek.found.name.text, .speaker = speaker->number});
    buffer_fini(&text);
    session_reply(task->session, &sent, NULL);
}

static void run_tell(Session *session, const void *object)
{
    const Words *request = object;
    if (!chat_take_turn(session))
        return;
    Telling *telling = seek_create(session, sizeof *telling);
    SET_STRING(telling->text, request->text);
    seek_run(&telling->seek, request->name, on_listener_sought);
}

static void on_speaker_sought(Task *task)
{
    Session *session = task->session;
    const Found *other = &((Seek *)task)->found;
    if (!seek_found_other((Seek *)task))
        return;
    Buffer *ignored = &session->player->ignored;
    const int64_t *found = player_find_ignored(session->player, other->number);
    if (found ||
        BUFFER_COUNT(ignored, int64_t) == PLAYER_MOST_IGNORED) // when full, the oldest goes
        buffer_splice(ignored, found ? (size_t)((const char *)found - ignored->data) : 0,
                      sizeof *found, NULL, 0);
    if (!found)
        *BUFFER_PUSH(ignored, int64_t) = other->number;
    away_update(session);
    session_reply(session, &ignoring, &(Switched){other->name.text, !found});
}

static void run_ignore(Session *session, const void *request)
{
    seek_run(seek_create(session, sizeof(Seek)), ((const Words *)request)->name, on_speaker_sought);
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
                             .speaks = true,
                             .route = ROUTE_ROOM,
                             .run = run_say,
                             .sends = MESSAGES(&sent, &said)};
const Command command_tell = {.request = REQUEST("tell", Words, NAME_FIELD, TEXT_FIELD),
                              .topic = TOPIC_CHAT,
                              .verbatim = true,
                              .speaks = true,
                              .run = run_tell,
                              .sends = MESSAGES(&sent, &told, &refusal_not_here)};
const Command command_ignore = {.request = REQUEST("ignore", Words, NAME_FIELD),
                                .topic = TOPIC_CHAT,
                                .run = run_ignore,
                                .sends = MESSAGES(&ignoring)};
const Command command_chat = {.request = REQUEST("chat", Switched, FIELD(Switched, on, AS_BOOL)),
                              .topic = TOPIC_CHAT,
                              .run = run_chat,
                              .sends = MESSAGES(&chat_set)};
