// Talking to a room, the lobby or one player.
#include "server/commands/social/chat.h"

#include "common/unicode.h"
#include "server/commands/social/social.h"
#include "server/players/player_matches.h"
#include "server/remote/find_online.h"
#include "server/rooms/member.h"
#include "server/session/find_account.h"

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
    FindOnline search;
    char text[CHAT_LONGEST * 4 + 1];
} TellTask;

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

static bool spend(Session *session, RateLimit *limit, Rate rate)
{
    Refusal refusal;
    bool allowed = rate_limit_take(limit, rate, session->runtime->deadlines.now, &refusal);
    if (!allowed)
        session_refuse(session, &refusal);
    return allowed;
}

bool chat_take_turn(Session *session)
{
    AddressEntry *address = session->peer.address;
    return spend(session, &session->chat,
                 (Rate){"chat", session->runtime->limits.chat_burst, CHAT_PACE_MS}) &&
           (!address || spend(session, &address->chat, address_rate));
}

static bool take_lobby_turn(Session *session)
{
    AddressEntry *address = session->peer.address;
    return (!address || spend(session, &address->lobby_chat, address_lobby_rate)) &&
           spend(session, &session->sessions->lobby_chat, lobby_rate);
}

void chat_push(Sessions *sessions, const char *name, int64_t speaker, Value value)
{
    const Player *listener = sessions_find_player(sessions, name);
    Broadcast broadcast = {value, speaker};
    broadcast_send(&broadcast, listener ? listener->session : NULL);
    broadcast_fini(&broadcast);
}

// In a terminal it would break into a match, but the page has a place for it.
static void deliver_lobby_line(Subscription *subscription, Broadcast *broadcast)
{
    Session *session = CONTAINER_OF(subscription, Session, subscription);
    if (session->hears_lobby && session->player && !*place_view(session->player).room &&
        (!player_live_match(session->player) || session->screen.layout == LAYOUT_PAGE))
        broadcast_send(broadcast, session);
}

static void on_lobby_line(const Delivery *delivery, const void *message)
{
    channel_publish(delivery->sessions, &delivery->sessions->everybody, deliver_lobby_line,
                    (Value){&said, message}, ((const Said *)message)->speaker);
}

static void on_whisper(const Delivery *delivery, const void *message)
{
    const Said *line = message;
    chat_push(delivery->sessions, line->to, line->speaker, (Value){&told, line});
}

#define SPEAKER_FIELD FIELD(Said, speaker, AS_INT)
const NodeMessage node_message_lobby = {NODE_MESSAGE("lobby", Said, SAID_FIELDS, SPEAKER_FIELD),
                                        on_lobby_line};
const NodeMessage node_message_whisper = {
    NODE_MESSAGE("whisper", Said, SAID_FIELDS, SPEAKER_FIELD, FIELD(Said, to, AS_STRING)),
    on_whisper};

// While a match runs, the stands cannot prompt the players.
static void say_in_room(const Member *speaker, const Said *line)
{
    if (!speaker->spectator || !room_is_playing(speaker->room))
        room_tell_players(speaker->room, (Value){&said, line}, line->speaker, NULL);
    room_tell_spectators(speaker->room, (Value){&said, line}, line->speaker);
}

static void run_say(Session *session, const void *request)
{
    Sessions *sessions = session->sessions;
    const Member *member = member_of(session->player);
    if (!chat_take_turn(session) || (!member && !take_lobby_turn(session)))
        return;
    Buffer text = {0};
    unicode_append_inert(&text, ((const Words *)request)->text);
    ShownName from = player_shown_name(session->player);
    Said line = {from.text, buffer_string(&text), .speaker = session->player->id};
    if (member) {
        line.room = member->room->code;
        say_in_room(member, &line);
    } else {
        session->hears_lobby = true;
        cluster_send(cluster_of(sessions), NODE_HERE, &node_message_lobby, &line);
        cluster_send_if_fresh(cluster_of(sessions), &node_message_lobby, &line);
    }
    buffer_fini(&text);
    session_reply(session, &sent, NULL);
}

static void on_listener_found(Task *task)
{
    TellTask *tell = (TellTask *)task;
    const Player *speaker = task->session->player;
    if (!find_online_found_other(&tell->search))
        return;
    Buffer text = {0};
    unicode_append_inert(&text, tell->text);
    cluster_send(cluster_of(task->sessions), tell->search.found.node, &node_message_whisper,
                 &(Said){player_shown_name(speaker).text, buffer_string(&text),
                         .to = tell->search.found.name.text, .speaker = speaker->id});
    buffer_fini(&text);
    session_reply(task->session, &sent, NULL);
}

static void run_tell(Session *session, const void *object)
{
    const Words *request = object;
    if (!chat_take_turn(session))
        return;
    TellTask *tell = find_online_create(session, sizeof *tell);
    SET_STRING(tell->text, request->text);
    find_online_run(&tell->search, request->name, on_listener_found);
}

static void toggle_ignored(Session *session, int64_t id, const char *name)
{
    bool ignored = player_toggle_ignored(session->player, id);
    place_update(session->player);
    session_reply(session, &ignoring, &(Switched){name, ignored});
}

static void on_account_found(Task *task)
{
    const Account *account = &((FindAccount *)task)->account;
    toggle_ignored(task->session, account->id, account->name);
}

// One who is not online may have an account.
static void on_speaker_found(Task *task)
{
    FindOnline *search = (FindOnline *)task;
    if (!search->found.id)
        find_account_run(task_create(task->session, sizeof(FindAccount), NULL), search->asked,
                         task_nothing, on_account_found);
    else if (find_online_found_other(search))
        toggle_ignored(task->session, search->found.id, search->found.name.text);
}

static void run_ignore(Session *session, const void *request)
{
    find_online_run(find_online_create(session, sizeof(FindOnline)), ((const Words *)request)->name,
                    on_speaker_found);
}

static void run_chat(Session *session, const void *request)
{
    session->hears_lobby = ((const Switched *)request)->on;
    session_reply(session, &chat_set, request);
}

#define NAME_FIELD FIELD(Words, name, AS_STRING)
#define TEXT_FIELD FIELD(Words, text, AS_STRING, .rest = true, .min = 1, .max = CHAT_LONGEST)

const Command command_say = {.request = REQUEST("say", Words, TEXT_FIELD),
                             .topic = TOPIC_COMPANY,
                             .verbatim = true,
                             .is_chat = true,
                             .route = ROUTE_ROOM,
                             .run = run_say,
                             .sends = MESSAGES(&sent, &said)};
const Command command_tell = {.request = REQUEST("tell", Words, NAME_FIELD, TEXT_FIELD),
                              .topic = TOPIC_COMPANY,
                              .verbatim = true,
                              .is_chat = true,
                              .run = run_tell,
                              .sends = MESSAGES(&sent, &told, &refusal_not_online)};
const Command command_ignore = {.request = REQUEST("ignore", Words, NAME_FIELD),
                                .topic = TOPIC_COMPANY,
                                .verbatim = true,
                                .run = run_ignore,
                                .sends = MESSAGES(&ignoring)};
const Command command_chat = {.request = REQUEST("chat", Switched, FIELD(Switched, on, AS_BOOL)),
                              .topic = TOPIC_COMPANY,
                              .run = run_chat,
                              .sends = MESSAGES(&chat_set)};
