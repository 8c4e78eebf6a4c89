#include "server/remote/find_online.h"

#include "server/session/send.h"

const Message refusal_not_online = {REFUSAL("no_player", "error.not_here")};

static const Message found_part = {MESSAGE(
    "found", "node", OnlinePlayer, FIELD(OnlinePlayer, id, AS_INT),
    FIELD_NAMED("name", OnlinePlayer, name.text, AS_CHARS), FIELD(OnlinePlayer, room, AS_CHARS))};

static OnlinePlayer find_here(Sessions *sessions, const char *name)
{
    const Player *player = sessions_find_player(sessions, name);
    if (!player)
        return (OnlinePlayer){0};
    OnlinePlayer found = {player->id, player_shown_name(player)};
    PlaceView place = place_view(player);
    if (place.role == ROLE_PLAYER && (player->watchable || !place.private))
        SET_STRING(found.room, place.room);
    return found;
}

static void serve_find(Sessions *sessions, const char *name, RpcCall *call)
{
    OnlinePlayer found = find_here(sessions, name);
    if (found.id)
        rpc_answer(call, &found);
}

const RpcMethod rpc_find = {"find", &found_part, serve_find};

static void on_answers(Task *task)
{
    FindOnline *search = (FindOnline *)task;
    BUFFER_EACH (&search->rpc.answers, RpcAnswer, answer) {
        search->found = *(const OnlinePlayer *)answer->copy.value.object;
        search->found.node = answer->node;
    }
    search->then(task);
}

void *find_online_create(Session *session, size_t size)
{
    return task_create(session, size, rpc_fini);
}

void find_online_run(FindOnline *search, const char *name, TaskFn *then)
{
    SET_STRING(search->asked, name);
    search->then = then;
    search->found = find_here(search->rpc.task.sessions, name);
    rpc_run(&search->rpc, search->found.id ? NODE_HERE : NODE_ALL, &rpc_find, search->asked,
            on_answers);
}

bool find_online_found_other(FindOnline *search)
{
    Session *session = search->rpc.task.session;
    bool found = search->found.id && search->found.id != session->player->id;
    if (!found)
        session_refuse_as(session, &refusal_not_online, search->asked);
    return found;
}
