// SIGKILL at random moments under load. ORAKSIL_TEST_KILLS sets how many.
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "common/random.h"
#include "tests/support/client.h"

enum { BOTS = 4, LONGEST_LIFE_US = 160000, MOST_REQUESTS = 1500 };

// All that one player has been told, and all that the store has been seen to hold.
typedef struct {
    const char *name;
    Client *client;
    const cJSON *view;
    cJSON *shown;  // outcome, by match
    cJSON *stored; // a match's events, by match
    cJSON *seen;   // a view, by match and turn
} Witness;

static volatile sig_atomic_t victim;

static void on_alarm(int number)
{
    (void)number;
    kill(victim, SIGKILL);
}

static int count_events(const cJSON *events, const char *name, const char *field)
{
    int total = 0;
    const cJSON *event;
    cJSON_ArrayForEach (event, events)
        if (strcmp(json_text(event, "ev"), name) == 0)
            total += field ? (int)json_int(event, field) : 1;
    return total;
}

static const char *position_of(const cJSON *view)
{
    return FORMAT("%s@%ld", json_text(view, "match"), json_int(view, "turn"));
}

static void audit(Witness *witness, const Server *server)
{
    Client *bot = witness->client = bot_connect(server);
    const cJSON *login =
                    OK(bot, "{'op':'login','name':'%s','password':'" PASSWORD "'}", witness->name),
                *item;
    ASSERT_JSON(login, "set_aside", "(missing)");
    const cJSON *history = json_at(OK(bot, "{'op':'history'}"), "matches");
    cJSON_ArrayForEach (item, history) {
        const char *match = json_text(item, "match");
        if (!json_at(witness->stored, match))
            cJSON_AddItemToObject(
                witness->stored, match,
                cJSON_Duplicate(json_at(OK(bot, "{'op':'replay','match':'%s'}", match), "events"),
                                true));
    }
    cJSON_ArrayForEach (item, witness->shown)
        REQUIRE(strcmp(json_text(json_at(witness->stored, item->string), "-1.outcome"),
                       item->valuestring) == 0);
    while (witness->shown->child)
        cJSON_DeleteItemFromArray(witness->shown, 0);

    cJSON *all = cJSON_Duplicate(witness->stored, true);
    witness->view = NULL;
    cJSON_ArrayForEach (item, json_at(login, "matches")) {
        const char *match = json_text(item, "match");
        const cJSON *seen = json_at(witness->seen, position_of(item));
        REQUIRE(!json_at(all, match) && (!seen || cJSON_Compare(seen, item, true)));
        cJSON_AddItemToObject(
            all, match,
            cJSON_Duplicate(json_at(OK(bot, "{'op':'look','match':'%s'}", match), "history"),
                            true));
        witness->view = item;
    }
    int battles = 0, gained = 0;
    cJSON_ArrayForEach (item, all) {
        battles += count_events(item, "fought", NULL);
        gained += count_events(item, "gained", "amount");
    }
    const cJSON *stats = json_at(OK(bot, "{'op':'stats'}"), "stats");
    cJSON_ArrayForEach (item, json_at(stats, "rogue.gained"))
        gained -= item->valueint;
    ck_assert_int_eq(json_int(stats, "hangman.played") + json_int(stats, "rogue.runs"),
                     cJSON_GetArraySize(all));
    ck_assert_int_eq(json_int(stats, "rogue.battles"), battles);
    ck_assert_int_eq(gained, 0);
    cJSON_Delete(all);
    while (witness->seen->child)
        cJSON_DeleteItemFromArray(witness->seen, 0);
}

static void send_next(const Witness *witness, Random *random)
{
    const char *request = witness->view ? FORMAT("{\"op\":\"move\",\"move\":\"%s\"}\n",
                                                 bot_choose(witness->view, NULL))
                                        : FORMAT("{\"op\":\"new\",\"game\":\"%s\"}\n",
                                                 random_below(random, 4) ? "hangman" : "rogue");
    send(witness->client->socket, request, strlen(request), MSG_NOSIGNAL);
}

// False once the server is dead.
static bool take_reply(Witness *witness)
{
    const char *line = client_try_until(witness->client, "\n");
    if (!line)
        return false;
    const cJSON *reply = bot_accepted(json_parse(line)), *view = json_at(reply, "view");
    bool playing = strcmp(json_text(view, "status"), "playing") == 0;
    if (!playing && !json_at(reply, "saved"))
        cJSON_AddStringToObject(witness->shown, json_text(view, "match"),
                                json_text(view, "status"));
    cJSON_AddItemToObject(witness->seen, position_of(view), cJSON_Duplicate(view, true));
    witness->view = playing ? view : NULL;
    return true;
}

static void play_until_killed(Witness *witnesses, Server *server, Random *random)
{
    victim = server->pid;
    setitimer(ITIMER_REAL,
              &(struct itimerval){.it_value.tv_usec = 1 + random_below(random, LONGEST_LIFE_US)},
              NULL);
    bool alive = true;
    for (int request = 0; alive && request < MOST_REQUESTS; request++) {
        for (int i = 0; i < BOTS; i++)
            send_next(&witnesses[i], random);
        for (int i = 0; i < BOTS; i++)
            alive &= take_reply(&witnesses[i]);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    ck_assert_int_eq(server_stop(server, SIGKILL), 128 + SIGKILL);
    for (int i = 0; i < BOTS; i++)
        client_close(witnesses[i].client);
}

LOCAL_TEST(no_shown_result_is_lost_none_counts_twice_and_every_match_resumes)
{
    const char *setting = getenv("ORAKSIL_TEST_KILLS");
    long kills = setting ? strtol(setting, NULL, 10) : 8;
    Key key = random_key_from_seed("crashes");
    Random random = random_stream(&key, 0, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    Server *server = server_start(NULL);
    Witness witnesses[BOTS];
    for (int i = 0; i < BOTS; i++) {
        witnesses[i] =
            (Witness){FORMAT("bot%d", i), .shown = (cJSON *)json_parse("{}"),
                      .stored = (cJSON *)json_parse("{}"), .seen = (cJSON *)json_parse("{}")};
        client_close(bot_register(server, witnesses[i].name));
    }
    for (long life = 0;; life++) {
        size_t mark = test_mark();
        for (int i = 0; i < BOTS; i++)
            audit(&witnesses[i], server);
        if (life == kills)
            break;
        play_until_killed(witnesses, server, &random);
        test_release(mark);
        server = server_start(NULL);
    }
    // Matches that lived through crashes still play out from their keys.
    Ran ran = oraksil_run(
        ARGS("verify",
             test_write("export.json", json_print(OK(witnesses[0].client, "{'op':'export'}")))));
    ck_assert_msg(ran.status == 0, "%s%s", ran.out, ran.err);
}
