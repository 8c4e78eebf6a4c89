// The achievements page.
#include "server/core/command.h"
#include "server/core/name.h"
#include "server/core/player.h"
#include "server/core/task.h"

typedef struct {
    const char *name;
} StatsRequest;

typedef struct {
    const char *name;
    Span stats;
} Page;

typedef struct {
    Task task;
    Name name;
    Account account;
    Counters counters;
} Lookup;

static const Message page = {MESSAGE("stats", "reply.stats", Page,
                                     FIELD(Page, name, AS_STRING, .optional = true),
                                     FIELD(Page, stats, AS_MAP))};

static void show(Session *session, const char *name, const Counters *counters)
{
    static const GameScratch nothing;
    GameScratch reports[GAME_MOST];
    Value values[GAME_MOST];
    for (size_t i = 0; i < game_count; i++) {
        const Game *game = games[i];
        values[i] =
            (Value){game->stats, counters->of[i] ? (const void *)counters->of[i] : &nothing};
        if (game->report) {
            game->report(values[i].object, memset(&reports[i], 0, game->stats->size));
            values[i].object = &reports[i];
        }
    }
    session_reply(session, &page, &(Page){name, {values, game_count}});
}

static void look_up(Task *task)
{
    Lookup *lookup = (Lookup *)task;
    task->status = store_find_account(task->store, lookup->name.key, &lookup->account);
    if (task->status == STORE_OK)
        task->status = counters_load(&lookup->counters, task->arcade->counter_names, task->store,
                                     lookup->account.id);
}

static void on_looked_up(Task *task)
{
    Lookup *lookup = (Lookup *)task;
    const Player *present = player_find(task->arcade, lookup->account.id);
    if (task->status == STORE_OK)
        show(task->session, lookup->account.name, present ? &present->counters : &lookup->counters);
    else
        session_refuse_as(task->session, &refusal_no_player, lookup->name.shown);
}

static void lookup_fini(Task *task)
{
    counters_fini(&((Lookup *)task)->counters);
}

static void run_stats(Session *session, const void *request)
{
    const char *asked = ((const StatsRequest *)request)->name;
    Name name;
    if (!asked) {
        show(session, player_name(session->player), &session->player->counters);
    } else if (!name_parse(asked, &name, &(Refusal){0})) {
        session_refuse_as(session, &refusal_no_player, name.shown);
    } else {
        Lookup *lookup = task_create(session, sizeof *lookup, lookup_fini);
        lookup->name = name;
        task_run(&lookup->task, LANE_STORE, look_up, on_looked_up);
    }
}

const Command command_stats = {
    .request =
        REQUEST("stats", StatsRequest, FIELD(StatsRequest, name, AS_STRING, .optional = true)),
    .topic = TOPIC_PLAY,
    .run = run_stats,
    .sends = MESSAGES(&page, &refusal_no_player),
};
