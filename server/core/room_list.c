// The public rooms, of every node.
#include "server/core/command.h"
#include "server/core/letters.h"
#include "server/core/room.h"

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

static void list_here(const Arcade *arcade, bool playing, Buffer *views)
{
    for (Link *link = arcade->public_rooms[playing].first; link && has_space(views);
         link = link->next)
        *BUFFER_PUSH(views, RoomView) = room_view(LIST_ITEM(link, Room, listing));
}

// Each view's options go in its place in `options`.
static void list_answered(const cJSON *answer, bool playing, Buffer *views, GameScratch *options)
{
    const cJSON *json;
    cJSON_ArrayForEach (json, cJSON_GetObjectItem(answer, "rooms")) {
        RoomView view;
        if (!has_space(views) ||
            !bind_json(&room_listed, &view, json, NAMES("options"), &(Refusal){0}) ||
            view.playing != playing || game_find(view.game) < 0)
            continue;
        GameScratch *own = &options[BUFFER_COUNT(views, RoomView)];
        view.options = (Value){games[game_find(view.game)]->options, own};
        if (bind_json(view.options.message, own, cJSON_GetObjectItem(json, "options"), NULL,
                      &(Refusal){0}))
            *BUFFER_PUSH(views, RoomView) = view;
    }
}

// Those that can be joined come first.
static RoomList gather(const Arcade *arcade, const Buffer *answers, Buffer *views,
                       GameScratch *options)
{
    size_t count = 0;
    for (int playing = 0; playing <= 1; playing++) {
        count += arcade->public_rooms[playing].count;
        list_here(arcade, playing, views);
        BUFFER_EACH (answers, Answer, answer)
            list_answered(answer->json, playing, views, options);
    }
    BUFFER_EACH (answers, Answer, answer)
        count += (size_t)cJSON_GetNumberValue(cJSON_GetObjectItem(answer->json, "count"));
    Span all = BUFFER_SPAN(views, RoomView);
    return (RoomList){all, {all.items, MIN(all.count, SHOWN_ROOMS)}, (int32_t)count};
}

static void answer_rooms(Arcade *arcade, const char *subject, Asker *asker)
{
    (void)subject;
    Buffer views = {0};
    RoomList list = gather(arcade, &(Buffer){0}, &views, NULL);
    inquiry_answer(asker, &room_list, &list);
    buffer_fini(&views);
}

const Matter matter_rooms = {"rooms", answer_rooms};

static void on_answers(Task *task)
{
    Buffer views = {0};
    GameScratch options[MOST_LISTED];
    RoomList list = gather(task->arcade, &((Inquiry *)task)->answers, &views, options);
    session_reply(task->session, &room_list, &list);
    buffer_fini(&views);
}

static void run_rooms(Session *session, const void *request)
{
    (void)request;
    inquiry_run(task_create(session, sizeof(Inquiry), inquiry_fini), POST_EVERYBODY, &matter_rooms,
                "", on_answers);
}

const Command command_rooms = {.request = EMPTY_REQUEST("rooms"),
                               .topic = TOPIC_ROOMS,
                               .run = run_rooms,
                               .sends = MESSAGES(&room_list)};
