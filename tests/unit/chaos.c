// Three nodes and a store, with players who act at random while nodes pause, die, restart, are cut
// off and lose the replies to commits. All follows from a seed. ORAKSIL_TEST_SEEDS=FIRST-LAST sets
// them.
#include "tests/unit/chaos.h"

#include <sodium.h>
#include <unistd.h>

#include "server/rooms/room.h"
#include "server/store/internal.h"
#include "tests/support/sim_bus.h"
#include "tests/support/sim_play.h"

enum { STEPS = 600, GROUPS = 10, USUAL_SEEDS = 200, GIVEN_UP_AFTER_MS = 3000 };

static Key key;
static Random dice;

static uint32_t roll(uint32_t bound)
{
    return random_below(&dice, bound);
}

static void seeded_bytes(void *const bytes, const size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)roll(256);
}

static uint32_t seeded_number(void)
{
    uint32_t number;
    seeded_bytes(&number, sizeof number);
    return number;
}

static SimClient *connect_to(Sim *node)
{
    SimClient *client =
        sim_connect_from(node, AUDIENCE_JSON, FORMAT("203.0.113.%u", 1 + roll(250)), false);
    sim_take(client);
    return client;
}

static void read_lines(const Chaos *chaos, Actor *actor)
{
    Buffer *received = &actor->client->received;
    char *rest = buffer_string(received);
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        chaos_check_line(chaos, actor, line);
    received->length = 0;
}

static void log_in(Chaos *chaos, Actor *actor)
{
    Sim *node = chaos->nodes[roll(NODES)];
    if (node->paused)
        return;
    read_lines(chaos, actor);
    if (actor->former)
        sim_disconnect(actor->former);
    actor->former = actor->client;
    actor->node = node;
    actor->client = connect_to(node);
    sim_send(actor->client,
             FORMAT("{'op':'login','name':'%s','password':'%s'}", actor->name, actor->key));
}

static bool is_logged_in(const Actor *actor)
{
    const Session *session = &actor->client->session;
    return !actor->client->gone && session->player &&
           (session->player->registration || session->task);
}

static const char *any_room(const Chaos *chaos)
{
    const Room *room = chaos->nodes[roll(NODES)]->app.rooms.by_code;
    while (room && room->hh.next && roll(2))
        room = room->hh.next;
    return room && room->game != game_find("baseball") ? room->code : "none";
}

// Baseball is played together only from the queue, so that each duel that was played out is rated.
static const char *choose_request(const Chaos *chaos, const Player *player)
{
    static const char *const rooms[] = {"'hangman','mode':'coop'", "'hangman','mode':'race'",
                                        "'rogue','mode':'party'", "'rogue','mode':'race'"};
    int game = place_game_in_play(player);
    PlaceView place = place_view(player);
    if (game >= 0 && roll(12) == 0)
        return roll(3) ? "{'op':'resign'}" : "{'op':'leave'}";
    if (game == game_find("baseball"))
        return roll(3) || !player->current
                   ? FORMAT("{'op':'move','move':'%s'}", roll(4) ? "123" : "456")
                   : "{'op':'resign'}";
    if (game == game_find("hangman"))
        return FORMAT("{'op':'move','move':'%c'}", 'a' + roll(26));
    if (game >= 0)
        return FORMAT("{'op':'move','move':'%u'}", 1 + roll(2));
    if (*place.room && place.game != game_find("baseball") && roll(4))
        return roll(5) ? "{'op':'ready'}" : "{'op':'bot','strength':'easy'}";
    if (place.role == ROLE_QUEUED && roll(6))
        return "{'op':'stats'}";
    switch (roll(8)) {
    case 0:
        return "{'op':'new','game':'baseball'}";
    case 1:
        return FORMAT("{'op':'create','game':%s}", rooms[roll(COUNT_OF(rooms))]);
    case 2:
    case 3:
        return FORMAT("{'op':'join','room':'%s'}", any_room(chaos));
    default:
        return "{'op':'queue','game':'baseball'}";
    }
}

static void act(Chaos *chaos, Actor *actor)
{
    if (actor->node->paused)
        return;
    if (!is_logged_in(actor) || roll(60) == 0) {
        log_in(chaos, actor);
    } else if (roll(120) == 0) {
        sim_disconnect(actor->client);
    } else if (!actor->client->unsent.length) {
        const char *request = choose_request(chaos, actor->client->session.player);
        sim_send(actor->client, request);
        if (strstr(request, "resign") && roll(3) == 0)
            log_in(chaos, actor);
    }
}

static void heal(Sim *node)
{
    node->paused = false;
    node->store_fault = STORE_WORKS;
    sim_bus_cut(node, false);
}

typedef struct {
    Sim *node; // NULL while all is well
    int64_t began_ms, ends_ms;
} Outage;

static void begin_fault(Chaos *chaos, Outage *outage)
{
    Sim *node = chaos->nodes[roll(NODES)];
    int64_t now = node->first->unix_ms;
    uint32_t kind = roll(5);
    if (kind == 0) {
        node->store_fault = STORE_LOSES_A_REPLY;
    } else if (kind == 1) {
        sim_restart(node);
    } else if (kind == 2) {
        for (Actor *actor = chaos->actors; actor < chaos->actors + ACCOUNTS; actor++)
            read_lines(chaos, actor);
        sim_kill_and_restart(node);
        for (Actor *actor = chaos->actors; actor < chaos->actors + ACCOUNTS; actor++)
            if (actor->node == node) // what it said while it was taken down
                actor->client->received.length = 0;
    } else {
        *outage = (Outage){node, now, now + 500 + roll(6000)};
        node->paused = kind == 3;
        node->store_fault = kind == 4 ? STORE_IS_AWAY : STORE_WORKS;
        sim_bus_cut(node, kind == 4);
    }
}

static void step(Chaos *chaos, Outage *outage)
{
    int64_t now = chaos->nodes[0]->first->unix_ms;
    if (!outage->node && roll(50) == 0)
        begin_fault(chaos, outage);
    if (outage->node && now - outage->began_ms >= GIVEN_UP_AFTER_MS)
        sim_bus_give_up(outage->node);
    if (outage->node && now >= outage->ends_ms) {
        heal(outage->node);
        outage->node = NULL;
    }
    for (uint32_t count = 1 + roll(3); count; count--)
        act(chaos, &chaos->actors[roll(ACCOUNTS)]);
    sim_pass(chaos->nodes[0], roll(4) ? roll(40) : roll(600));
    for (Actor *actor = chaos->actors; actor < chaos->actors + ACCOUNTS; actor++)
        read_lines(chaos, actor);
}

// The first Sim only owns the store, so that any of the three nodes can die.
static void set_up(Chaos *chaos)
{
    Sim *owner = sim_create();
    sql_run(owner->app.runtime.store->sql, "PRAGMA synchronous = OFF", NULL, 0);
    REQUIRE(sql_end(owner->app.runtime.store->sql));
    for (int i = 0; i < NODES; i++)
        chaos->nodes[i] = sim_create_node(owner);
    for (int i = 0; i < ACCOUNTS; i++) {
        Actor *actor = &chaos->actors[i];
        *actor = (Actor){.name = {'p', (char)('2' + i)}, .node = chaos->nodes[i % NODES]};
        actor->client = connect_to(actor->node);
        SET_STRING(
            actor->key,
            json_text(sim_ask(actor->client, "{'op':'register','name':'%s'}", actor->name), "key"));
    }
}

static void run_seed(long seed)
{
    size_t mark = test_mark();
    key = random_key_from_seed(FORMAT("%ld", seed));
    dice = random_stream(&key, 0, 0);
    Chaos chaos = {seed};
    Outage outage = {0};
    set_up(&chaos);
    for (int i = 0; i < STEPS; i++)
        step(&chaos, &outage);
    for (int i = 0; i < NODES; i++)
        heal(chaos.nodes[i]);
    for (int pass = 0; pass < 2; pass++) {
        sim_pass(chaos.nodes[0], 10000);
        for (Actor *actor = chaos.actors; actor < chaos.actors + ACCOUNTS; actor++) {
            sim_send(actor->client, "{'op':'leave'}");
            if (actor->former)
                sim_send(actor->former, "{'op':'leave'}");
        }
    }
    sim_pass(chaos.nodes[0], 11 * MINUTE_MS); // a place that is kept waits for ten
    for (Actor *actor = chaos.actors; actor < chaos.actors + ACCOUNTS; actor++)
        read_lines(&chaos, actor);
    chaos_check_end(&chaos);
    for (Actor *actor = chaos.actors; actor < chaos.actors + ACCOUNTS; actor++)
        buffer_fini(&actor->saved);
    test_release(mark);
    unlink(test_path("store.db"));
}

TEST_EACH(every_saved_result_counts_once_whatever_happens_to_the_nodes, GROUPS)
{
    static randombytes_implementation seeded = {.random = seeded_number, .buf = seeded_bytes};
    const char *setting = getenv("ORAKSIL_TEST_SEEDS");
    char *rest = NULL;
    long first = setting ? strtol(setting, &rest, 10) : 1;
    long last = !setting ? USUAL_SEEDS : *rest ? strtol(rest + 1, NULL, 10) : first;
    fixture_content();
    randombytes_set_implementation(&seeded);
    for (long seed = first + round; seed <= last; seed += GROUPS) {
        mark_point();
        run_seed(seed);
    }
}
