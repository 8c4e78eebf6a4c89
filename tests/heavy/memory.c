// The server under a cap on its address space.
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/flood.h"
#include "tests/support/web.h"

enum { CAP = 512 << 20, STRANGER = 200 };

#define CREDENTIALS "'name':'ann','password':'" PASSWORD "'}"

static Server *start_capped(void)
{
    Server *server = server_start(ARGS(BEHIND_PROXY));
    server_cap_memory(server, CAP);
    return server;
}

static void assert_serves(const Server *server)
{
    Client *bot = flood_connect(server, STRANGER);
    OK(bot, "{'op':'register','name':'%s','password':'" PASSWORD "'}", bot_unique_name());
    bot_finish(bot, OK(bot, "{'op':'new','game':'hangman'}"));
    OK(bot, "{'op':'export'}");
}

// From one address and hanging up, or from many and staying.
LOCAL_TEST_EACH(guests_who_hoard_long_matches_are_refused_and_the_others_keep_theirs, 2)
{
    Server *server = start_capped();
    Client *guest = flood_connect(server, STRANGER);
    const char *ticket = json_text(OK(guest, "{'op':'ticket'}"), "ticket");
    const char *match = json_text(OK(guest, "{'op':'new','game':'rogue'}"), "view.match");
    client_close(guest);
    int most = 0;
    for (int i = 0; i < 14; i++) {
        Client *hoarder = flood_connect(server, round ? i + 1 : 1);
        OK(hoarder, "{'op':'ticket'}");
        int count = flood_long_matches(hoarder, 256);
        most = count > most ? count : most;
        if (!round)
            client_close(hoarder);
    }
    ck_assert(most > 100 && most < 256);
    ASSERT_JSON(OK(flood_connect(server, STRANGER), "{'op':'resume','ticket':'%s'}", ticket),
                "current", "'%s'", match);
    assert_serves(server);
}

static const char *play_long_race(const Server *server)
{
    enum { SEATS = 8, AT_ONCE = 25 };
    Client *racers[SEATS];
    for (int seat = 0; seat < SEATS; seat++)
        racers[seat] = flood_connect(server, seat + 10);
    OK(racers[0], "{'op':'register'," CREDENTIALS);
    const char *room = json_text(
        OK(racers[0], "{'op':'create','game':'baseball','mode':'race','options':{'digits':5}}"),
        "room");
    for (int seat = 1; seat < SEATS; seat++)
        OK(racers[seat], "{'op':'join','room':'%s'}", room);
    const char *match = json_text(OK(racers[0], "{'op':'start'}"), "view.match");
    for (int moves = 0; moves < 5000; moves += AT_ONCE)
        for (int seat = 0; seat < SEATS; seat++)
            flood_repeat(racers[seat], AT_ONCE, MISS);
    flood_repeat(racers[0], 1, "{'op':'top'}"); // which waits for the store
    return match;
}

LOCAL_TEST(the_longest_replay_for_190_connections_of_one_address_harms_nobody)
{
    Server *server = start_capped();
    const char *match = play_long_race(server);
    Client *all[190];
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = flood_connect(server, 1);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        bot_send(all[i], "{'op':'replay','match':'%s','with_text':true}", match);
    assert_serves(server);
    int refused = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        refused += strstr(client_exactly(all[i], 50), "memory_limit") != NULL;
    ck_assert_int_gt(refused, 0);
    Client *reader =
        bot_send(flood_connect(server, STRANGER), "{'op':'replay','match':'%s'}", match);
    ck_assert_ptr_nonnull(json_at(json_parse(client_until(reader, "\n")), "moves.39999"));
}

static size_t address_space_of(const Server *server)
{
    const char *pages = process_run(ARGS("cat", FORMAT("/proc/%d/statm", server->pid))).out;
    return strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

LOCAL_TEST(without_memory_for_a_hash_a_right_password_is_not_called_wrong)
{
    Server *server = server_start(NULL);
    Client *ann = bot_register(server, "ann");
    server_cap_memory(server, address_space_of(server) + (16 << 20));
    for (int i = 0; i < 20; i++) // more than the failures that an account may have
        ASSERT_JSON(ASK(ann, "{'op':'login'," CREDENTIALS), "error.limit", "'password_checks'");
    ASSERT_REFUSED(ASK(ann, "{'op':'token','password':'" PASSWORD "'}"), "rate_limited");
    server_cap_memory(server, CAP);
    OK(ann, "{'op':'login'," CREDENTIALS);
}

LOCAL_TEST(when_the_system_has_less_than_the_budget_a_request_is_refused)
{
    Server *server = server_start(ARGS(BEHIND_PROXY));
    Client *hoarder = flood_connect(server, 1), *modest = flood_connect(server, STRANGER);
    server_cap_memory(server, address_space_of(server) + (8 << 20));
    ck_assert_int_lt(flood_long_matches(hoarder, 100), 100);
    ASSERT_HAS(server_log(server), "the system refuses memory");
    bot_finish(modest, OK(modest, "{'op':'new','game':'hangman'}"));
}
