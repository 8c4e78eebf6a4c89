// Inviting one player to a private room.
#include "server/commands/social/chat.h"
#include "server/commands/social/room_commands.h"
#include "server/commands/social/social.h"
#include "server/remote/find_online.h"
#include "server/rooms/member.h"

typedef struct {
    const char *name, *game;
} ChallengeRequest;

typedef struct {
    FindOnline search;
    int game;
} ChallengeTask;

typedef struct {
    const char *from, *room, *game;
    Mode mode;
    const char *to;
    int64_t speaker;
} Challenge;

#define CHALLENGE_FIELDS                                                  \
    FIELD(Challenge, from, AS_STRING), FIELD(Challenge, room, AS_STRING), \
        FIELD(Challenge, game, AS_STRING), FIELD(Challenge, mode, AS_ENUM(mode_names))

static const Message sent = {
    MESSAGE("challenge", "reply.challenge", Challenge, FIELD(Challenge, room, AS_STRING))};
static const Message challenged = {
    MESSAGE("challenged", "push.challenged", Challenge, CHALLENGE_FIELDS)};

static void on_challenge(const Delivery *delivery, const void *message)
{
    const Challenge *challenge = message;
    chat_push(delivery->sessions, challenge->to, challenge->speaker,
              (Value){&challenged, challenge});
}

const NodeMessage node_message_challenge = {NODE_MESSAGE("challenge", Challenge, CHALLENGE_FIELDS,
                                                         FIELD(Challenge, to, AS_STRING),
                                                         FIELD(Challenge, speaker, AS_INT)),
                                            on_challenge};

static void on_found(Task *task)
{
    ChallengeTask *invitation = (ChallengeTask *)task;
    Session *session = task->session;
    const OnlinePlayer *rival = &invitation->search.found;
    Refusal refusal;
    if (!find_online_found_other(&invitation->search))
        return;
    if (!rooms_check_openable(session, NULL, &refusal)) { // a match may have begun meanwhile
        session_refuse(session, &refusal);
        return;
    }
    Room *room = rooms_open_for_two(session, invitation->game, true);
    room->invited = rival->id;

    Challenge challenge = {member_of(session->player)->name,
                           room->code,
                           games[room->game]->name,
                           room->rules->mode,
                           rival->name.text,
                           session->player->id};
    cluster_send(cluster_of(task->sessions), rival->node, &node_message_challenge, &challenge);
    session_reply(session, &sent, &challenge);
}

// Without a game, the first that has a mode of its own for rivals.
static int usual_game(void)
{
    for (int game = 0; game < (int)game_count; game++)
        if (games[game]->shared && games[game]->shared->rivals)
            return game;
    return 0;
}

static void run_challenge(Session *session, const void *object)
{
    const ChallengeRequest *request = object;
    int game = request->game ? command_find_game(session, request->game) : usual_game();
    if (game < 0 || !chat_take_turn(session))
        return;
    ChallengeTask *invitation = find_online_create(session, sizeof *invitation);
    invitation->game = game;
    find_online_run(&invitation->search, request->name, on_found);
}

const Command command_challenge = {
    .request = REQUEST("challenge", ChallengeRequest, FIELD(ChallengeRequest, name, AS_STRING),
                       FIELD(ChallengeRequest, game, AS_STRING, .optional = true)),
    .topic = TOPIC_TOGETHER,
    .is_chat = true,
    .check = rooms_check_openable,
    .run = run_challenge,
    .sends = MESSAGES(&sent, &challenged),
};
