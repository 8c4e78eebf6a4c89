// SIGKILL at random moments, with a pair of players in a room of every mode. ORAKSIL_TEST_KILLS
// sets how many.
#include <signal.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "common/random.h"
#include "tests/support/client.h"

enum { LONGEST_LIFE_US = 250000, MOST_ROUNDS = 25, MOST_MATCHES = 2048 };

static const char *const modes[][2] = {{"baseball", "duel"}, {"hangman", "coop"},
                                       {"rogue", "party"},   {"baseball", "race"},
                                       {"hangman", "race"},  {"rogue", "race"}};

typedef struct {
    Client *client;
    char name[8], token[80], room[16];
    int shown_count;
    struct {
        char match[24], outcome[8]; // the outcome is "playing" until one has been shown
    } shown[MOST_MATCHES];
} Seat;

enum { SEATS = 2 * COUNT_OF(modes) };

static volatile sig_atomic_t victim;

static void on_alarm(int number)
{
    (void)number;
    kill(victim, SIGKILL);
}

static void note_view(Seat *seat, const cJSON *view)
{
    int last = seat->shown_count - 1;
    if (last < 0 || strcmp(seat->shown[last].match, json_text(view, "match")) != 0)
        last = seat->shown_count++;
    REQUIRE(last < MOST_MATCHES);
    SET_STRING(seat->shown[last].match, json_text(view, "match"));
    SET_STRING(seat->shown[last].outcome, json_text(view, "status"));
}

// NULL once the server is dead. Every view on the way is noted.
static const cJSON *ask(Seat *seat, const char *request)
{
    const char *line = FORMAT("%s\n", json_quotes(FORMAT("%s", request)));
    send(seat->client->socket, line, strlen(line), MSG_NOSIGNAL);
    while ((line = client_try_until(seat->client, "\n"))) {
        const cJSON *message = json_parse(line);
        if (json_at(message, "view") && !json_at(message, "saved"))
            note_view(seat, json_at(message, "view"));
        if (json_at(message, "ok"))
            return message;
    }
    return NULL;
}

static bool act(Seat *seat, Random *random)
{
    const cJSON *looked = ask(seat, "{'op':'look'}"), *view = json_at(looked, "view");
    if (!view || strcmp(json_text(view, "status"), "playing") != 0)
        return looked && ask(seat, "{'op':'ready'}");
    if (random_below(random, 25) == 0)
        return ask(seat, "{'op':'resign'}");
    const char *move = json_at(view, "legal.0")  ? json_text(view, "legal.0")
                       : random_below(random, 4) ? "123"
                                                 : "456";
    return ask(seat, FORMAT("{'op':'move','move':'%s'}", move));
}

// Each match that was shown is either in the history, once and as it was shown, or goes on.
static void log_in_and_audit(Seat *seat, const Server *server)
{
    seat->client = bot_connect(server);
    const cJSON *welcome =
        OK(seat->client, "{'op':'login','name':'%s','password':'%s'}", seat->name, seat->token);
    ck_assert_str_eq(json_text(welcome, "room.room"), seat->room);
    ck_assert_ptr_null(json_at(welcome, "voided"));
    const cJSON *running = json_at(welcome, "matches.0"), *item;
    const cJSON *history = json_at(OK(seat->client, "{'op':'history'}"), "matches");
    int finished = 0, kept = cJSON_GetArraySize(history);
    cJSON_ArrayForEach (item, json_at(OK(seat->client, "{'op':'stats'}"), "standings"))
        finished += (int)json_int(item, "together_played");
    ck_assert_int_eq(kept, finished < 200 ? finished : 200);
    // The last may have been stored without being shown.
    ck_assert(finished + !!running - seat->shown_count == 0 ||
              finished + !!running - seat->shown_count == 1);
    for (int i = finished - kept; i < finished + !!running; i++) {
        item = i < finished ? cJSON_GetArrayItem(history, finished - 1 - i) : running;
        const char *outcome = i < finished ? json_text(item, "outcome") : "playing";
        if (i < seat->shown_count) {
            ck_assert_str_eq(json_text(item, "match"), seat->shown[i].match);
            REQUIRE(strcmp(seat->shown[i].outcome, "playing") == 0 ||
                    strcmp(seat->shown[i].outcome, outcome) == 0);
        }
        SET_STRING(seat->shown[i].match, json_text(item, "match"));
        SET_STRING(seat->shown[i].outcome, outcome);
    }
    seat->shown_count = finished + !!running;
}

static void take_seats(Seat *seats, const Server *server)
{
    for (int i = 0; i < SEATS; i++) {
        SET_STRING(seats[i].name, FORMAT("seat%c", 'a' + i));
        Client *client = seats[i].client = bot_register(server, seats[i].name);
        SET_STRING(seats[i].token,
                   json_text(OK(client, "{'op':'token','password':'" PASSWORD "'}"), "token"));
        SET_STRING(seats[i].room,
                   json_text(i % 2 ? OK(client, "{'op':'join','room':'%s'}", seats[i - 1].room)
                                   : OK(client, "{'op':'create','game':'%s','mode':'%s'}",
                                        modes[i / 2][0], modes[i / 2][1]),
                             "room"));
    }
    for (int i = 0; i < SEATS; i++)
        REQUIRE(ask(&seats[i], "{'op':'ready'}"));
}

LOCAL_TEST(no_match_in_a_room_is_lost_or_counts_twice)
{
    const char *setting = getenv("ORAKSIL_TEST_KILLS");
    Key key = random_key_from_seed("rooms");
    Random random = random_stream(&key, 0, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    Server *server = server_start(NULL);
    Seat *seats = test_keep(memory_zeroed(SEATS * sizeof *seats));
    take_seats(seats, server);
    for (long kills = setting ? strtol(setting, NULL, 10) : 8; kills > 0; kills--) {
        victim = server->pid;
        setitimer(
            ITIMER_REAL,
            &(struct itimerval){.it_value.tv_usec = 1 + random_below(&random, LONGEST_LIFE_US)},
            NULL);
        size_t mark = test_mark();
        for (int turn = 0; turn < MOST_ROUNDS * SEATS && act(&seats[turn % SEATS], &random); turn++)
            continue;
        test_release(mark);
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
        ck_assert_int_eq(server_stop(server, SIGKILL), 128 + SIGKILL);
        server = server_start(NULL);
        for (int i = 0; i < SEATS; i++) {
            client_close(seats[i].client);
            log_in_and_audit(&seats[i], server);
        }
    }
    for (int i = 0; i < SEATS; i += 2) {
        ASK(seats[i].client, "{'op':'resign'}");
        ASK(seats[i + 1].client, "{'op':'resign'}");
        Ran ran = oraksil_run(
            ARGS("verify", test_write("export.json",
                                      json_print(OK(seats[i + 1].client, "{'op':'export'}")))));
        ck_assert_msg(ran.status == 0, "%s%s", ran.out, ran.err);
    }
}
