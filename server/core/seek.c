#include "server/core/seek.h"

#include "protocol/bind.h"
#include "server/core/letters.h"
#include "server/core/place.h"

const Message refusal_not_here = {REFUSAL("no_player", "error.not_here")};

static const Message found_part = {PART(Found, FIELD(Found, number, AS_INT),
                                        FIELD_NAMED("name", Found, name.text, AS_CHARS),
                                        FIELD(Found, room, AS_CHARS))};

static Found find_here(Arcade *arcade, const char *name)
{
    const Player *player = player_find_online(arcade, name);
    if (!player)
        return (Found){0};
    Found found = {player->number, player_shown_name(player)};
    Place place = place_of(player->session);
    if (place.taken && place.role == ROLE_PLAYER && (player->watchable || !place.private))
        SET_STRING(found.room, place.room);
    return found;
}

static void answer_find(Arcade *arcade, const char *name, Asker *asker)
{
    Found found = find_here(arcade, name);
    if (found.number)
        inquiry_answer(asker, &found_part, &found);
}

const Matter matter_find = {"find", answer_find};

static void on_answers(Task *task)
{
    Seek *seek = (Seek *)task;
    BUFFER_EACH (&seek->inquiry.answers, Answer, answer)
        if (bind_json(&found_part, &seek->found, answer->json, NULL, &(Refusal){0}))
            seek->found.node = answer->node;
    seek->then(task);
}

void *seek_create(Session *session, size_t size)
{
    return task_create(session, size, inquiry_fini);
}

void seek_run(Seek *seek, const char *name, TaskFn *then)
{
    SET_STRING(seek->asked, name);
    seek->then = then;
    seek->found = find_here(seek->inquiry.task.arcade, name);
    inquiry_run(&seek->inquiry, seek->found.number ? NODE_HERE : POST_EVERYBODY, &matter_find,
                seek->asked, on_answers);
}

bool seek_found_other(Seek *seek)
{
    Session *session = seek->inquiry.task.session;
    bool found = seek->found.number && seek->found.number != session->player->number;
    if (!found)
        session_refuse_as(session, &refusal_not_here, seek->asked);
    return found;
}
