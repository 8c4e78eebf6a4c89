// The public rooms, of every node.
#include "server/commands/social/social.h"
#include "server/rooms/room.h"

enum { MOST_LISTED = 100, SHOWN_ROOMS = 15 };

typedef struct {
    Span rooms, shown;
    int32_t count;
} RoomList;

static const Message room_list = {
    MESSAGE("rooms", "reply.rooms", RoomList, FIELD(RoomList, rooms, AS_LIST(room_listed)),
            FIELD(RoomList, shown, AS_LIST(room_listed), .screen_only = true),
            FIELD(RoomList, count, AS_INT))};

static bool has_space(const Buffer *views)
{
    return BUFFER_COUNT(views, RoomView) < MOST_LISTED;
}

static void list_here(const Sessions *sessions, bool playing, Buffer *views)
{
    for (Link *link = rooms_of(sessions)->public_rooms[playing].first; link && has_space(views);
         link = link->next)
        *BUFFER_PUSH(views, RoomView) = room_view(LIST_ITEM(link, Room, listing));
}

static void list_answered(const RoomList *theirs, bool playing, Buffer *views)
{
    const RoomView *view = theirs->rooms.items;
    for (size_t i = 0; i < theirs->rooms.count && has_space(views); i++)
        if (view[i].playing == playing)
            *BUFFER_PUSH(views, RoomView) = view[i];
}

// Those that can be joined come first.
static RoomList gather(const Sessions *sessions, const Buffer *answers, Buffer *views)
{
    size_t count = 0;
    for (int playing = 0; playing <= 1; playing++) {
        count += rooms_of(sessions)->public_rooms[playing].count;
        list_here(sessions, playing, views);
        BUFFER_EACH (answers, RpcAnswer, answer)
            list_answered(answer->copy.value.object, playing, views);
    }
    BUFFER_EACH (answers, RpcAnswer, answer)
        count += (size_t)((const RoomList *)answer->copy.value.object)->count;
    Span all = BUFFER_SPAN(views, RoomView);
    return (RoomList){all, {all.items, MIN(all.count, SHOWN_ROOMS)}, (int32_t)count};
}

static void serve_rooms(Sessions *sessions, const char *subject, RpcCall *call)
{
    (void)subject;
    Buffer views = {0};
    RoomList list = gather(sessions, &(Buffer){0}, &views);
    list.shown = (Span){0};
    rpc_answer(call, &list);
    buffer_fini(&views);
}

const RpcMethod rpc_rooms = {"rooms", &room_list, serve_rooms};

static void on_answers(Task *task)
{
    Buffer views = {0};

    RoomList list = gather(task->sessions, &((Rpc *)task)->answers, &views);
    session_reply(task->session, &room_list, &list);
    buffer_fini(&views);
}

static void run_rooms(Session *session, const void *request)
{
    (void)request;
    rpc_run(task_create(session, sizeof(Rpc), rpc_fini), NODE_ALL, &rpc_rooms, "", on_answers);
}

const Command command_rooms = {.request = EMPTY_REQUEST("rooms"),
                               .topic = TOPIC_TOGETHER,
                               .run = run_rooms,
                               .sends = MESSAGES(&room_list)};
