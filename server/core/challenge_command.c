// Inviting one player to a private room.
#include "server/core/chat.h"
#include "server/core/letters.h"
#include "server/core/room_commands.h"
#include "server/core/seek.h"

typedef struct {
    const char *name, *game;
} ChallengeRequest;

typedef struct {
    Seek seek;
    int game;
} Inviting;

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

static void on_challenge(const Delivery *delivery, const void *letter)
{
    const Challenge *challenge = letter;
    chat_push(delivery->arcade, challenge->to, challenge->speaker, (Value){&challenged, challenge});
}

const LetterKind letter_challenge = {LETTER("challenge", Challenge, CHALLENGE_FIELDS,
                                            FIELD(Challenge, to, AS_STRING),
                                            FIELD(Challenge, speaker, AS_INT)),
                                     on_challenge};

static void on_found(Task *task)
{
    Inviting *inviting = (Inviting *)task;
    Session *session = task->session;
    const Found *rival = &inviting->seek.found;
    Refusal refusal;
    if (!seek_found_other(&inviting->seek))
        return;
    if (!rooms_check_openable(session, NULL, &refusal)) { // a match may have begun meanwhile
        session_refuse(session, &refusal);
        return;
    }
    Room *room = rooms_open_for_two(session, inviting->game, true);
    room->invited = rival->number;
    Challenge challenge = {session->player->member->name,
                           room->code,
                           games[room->game]->name,
                           room->rules->mode,
                           rival->name.text,
                           session->player->number};
    cluster_send(task->arcade, rival->node, &letter_challenge, &challenge);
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
    Inviting *inviting = seek_create(session, sizeof *inviting);
    inviting->game = game;
    seek_run(&inviting->seek, request->name, on_found);
}

const Command command_challenge = {
    .request = REQUEST("challenge", ChallengeRequest, FIELD(ChallengeRequest, name, AS_STRING),
                       FIELD(ChallengeRequest, game, AS_STRING, .optional = true)),
    .topic = TOPIC_ROOMS,
    .speaks = true,
    .check = rooms_check_openable,
    .run = run_challenge,
    .sends = MESSAGES(&sent, &challenged),
};
