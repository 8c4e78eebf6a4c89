// Several nodes are one arcade.
#include <signal.h>

#include "tests/support/client.h"
#include "tests/support/database.h"
#include "tests/support/flood.h"

static Server *first, *second, *third;

static Database *start_nodes(void)
{
    Database *database = database_start();
    first = database_node(database, NULL);
    second = database_node(database, NULL);
    third = database_node(database, NULL);
    return database;
}

static Ran admin_at(int node, const char *command, const char *argument)
{
    return oraksil_run(ARGS("admin", "--admin-socket", test_path(FORMAT("node-%d.sock", node)),
                            command, argument));
}

static const cJSON *await_turn(Client *bot)
{
    const cJSON *update;
    while (!json_bool(update = bot_push(bot, "update"), "view.your_turn"))
        continue;
    return update;
}

// Both are seated and the host has the first turn; the guest is about to solve.
static const char *begin_duel(Client *host, Client *guest)
{
    const char *room = json_text(OK(host, "{'op':'create','game':'baseball'}"), "room");
    ASSERT_JSON(OK(guest, "{'id':'j','op':'join','room':'%s'}", room), "id", "'j'");
    OK(host, "{'op':'start'}");
    OK(host, "{'op':'move','move':'123'}");
    await_turn(guest);
    OK(guest, "{'op':'move','move':'456'}");
    OK(host, "{'op':'move','move':'789'}");
    return room;
}

LOCAL_TEST(a_duel_across_nodes_counts_once_everywhere)
{
    start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob"),
           *fan = bot_connect(third);
    const char *solo = json_text(OK(bob, "{'op':'new','game':'hangman'}"), "view.match");
    const char *room = begin_duel(ann, bob);
    ASSERT_JSON(OK(fan, "{'op':'watch','name':'bob'}"), "room", "'%s'", room);
    ASSERT_JSON(OK(fan, "{'op':'rooms'}"), "rooms.0.players.1.name", "'bob'");
    ASSERT_REFUSED(ASK(bob, "{'op':'create','game':'rogue'}"), "in_room");
    ASSERT_REFUSED(ASK(bob, "{'op':'move','move':'112'}"), "repeated_digit");
    OK(bob, "{'op':'move','match':'%s','move':'e'}", solo);
    const char *match = json_text(OK(bob, "{'op':'play','game':'baseball'}"), "view.match");
    ASSERT_JSON(OK(bob, "{'op':'move','move':'123'}"), "view.status", "'won'");
    ASSERT_JSON(bot_push(fan, "update"), "view.seats.1.status", "'won'");
    ASSERT_JSON(OK(bob, "{'op':'stats'}"), "standings.1.together_won", "1");
    ASSERT_JSON(OK(bob, "{'op':'replay'}"), "match", "'%s'", match);
    OK(bob, "{'op':'say','text':'gg'}");
    ASSERT_JSON(bot_push(fan, "said"), "room", "'%s'", room);
    OK(bob, "{'op':'leave'}");
    ASSERT_REFUSED(ASK(bob, "{'op':'leave'}"), "not_in_room");
    OK(bob, "{'op':'resign','match':'%s'}", solo);
    ASSERT_JSON(OK(fan, "{'op':'stats','name':'bob'}"), "standings.1.together_played", "1");
    ck_assert_int_eq(
        cJSON_GetArraySize(json_at(OK(fan, "{'op':'history','name':'bob'}"), "matches")), 2);
}

LOCAL_TEST(a_guest_at_a_terminal_plays_in_another_nodes_room_and_keeps_the_result)
{
    start_nodes();
    Client *host = bot_connect(first), *person = person_connect(second);
    const char *room = json_text(OK(host, "{'op':'create','game':'rogue'}"), "room");
    person_type(person, "lang ko");
    const char *screen = person_type(person, FORMAT("join %s", room));
    ASSERT_HAS(screen, "로그라이크, 파티");
    ck_assert_int_eq(test_count(screen, "\n"), test_count(screen, "\r\n"));
    OK(host, "{'op':'start'}");
    client_until(person, "남았습니다");
    client_until(person, PROMPT);
    OK(host, "{'op':'move','move':'attack'}");
    client_send(person, "1\r\n");
    client_until(person, "피해를 입혔습니다");
    client_send(person, "lang en\r\n");
    client_until(person, "Now in English");
    client_until(person, "rogue\x1b");
    OK(host, "{'op':'resign'}");
    client_send(person, "resign\r\nregister cat " PASSWORD "\r\nsay hello\r\n");
    ASSERT_JSON(bot_push(host, "said"), "from", "'cat'");
    client_until(person, "Welcome, cat"); // which waits for the store
    const cJSON *stats = OK(host, "{'op':'stats','name':'cat'}");
    ck_assert(json_int(stats, "stats.rogue.damage_dealt") > 0 &&
              json_int(stats, "stats.rogue.runs") == 1);
    ASSERT_JSON(OK(host, "{'op':'history','name':'cat'}"), "matches.0.mode", "'party'");
}

LOCAL_TEST(who_chat_challenges_and_following_span_nodes)
{
    start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob"),
           *guest = bot_connect(third);
    const cJSON *who = OK(guest, "{'op':'who'}");
    ASSERT_JSON(who, "count", "3");
    OK(bob, "{'op':'chat','on':true}");
    OK(bob, "{'op':'ignore','name':'%s'}", json_text(who, "players.0.name"));
    OK(guest, "{'op':'tell','name':'bob','text':'unheard'}");
    OK(ann, "{'op':'say','text':'안녕'}");
    ASSERT_JSON(bot_push(bob, "said"), "text", "'안녕'");
    OK(ann, "{'op':'tell','name':'BOB','text':'psst'}");
    ASSERT_JSON(bot_push(bob, "told"), "text", "'psst'");
    ASSERT_REFUSED(ASK(ann, "{'op':'tell','name':'nobody','text':'psst'}"), "no_player");

    ASSERT_REFUSED(ASK(guest, "{'op':'watch','name':'ann'}"), "not_allowed");
    OK(ann, "{'op':'spectators','allowed':true}");
    OK(guest, "{'op':'watch','name':'ann'}");
    // A history far past NOTIFY's 8,000 bytes.
    const char *room = json_text(OK(ann, "{'op':'challenge','name':'bob'}"), "room");
    OK(bob, "{'op':'join','room':'%s'}", json_text(bot_push(bob, "challenged"), "room"));
    for (int turn = 0; turn < 100; turn++) {
        OK(ann, "{'op':'move','move':'%s'}", turn ? "789" : "123");
        OK(bob, "{'op':'move','move':'%s'}", turn ? "789" : "456");
    }
    const cJSON *looked = OK(bob, "{'op':'look'}");
    ck_assert(strlen(json_print(looked)) > 10000 &&
              strcmp(json_text(looked, "view.room"), room) == 0);
    OK(ann, "{'op':'new','game':'hangman'}");
    ASSERT_JSON(bot_push(guest, "update"), "view.game", "'hangman'");
}

LOCAL_TEST_EACH(the_queue_pairs_across_nodes_and_rates_both, 2)
{
    start_nodes();
    Client *ann = bot_register(round ? third : first, "ann"), *bob = bot_register(second, "bob");
    OK(ann, "{'op':'queue','game':'baseball'}");
    OK(bob, "{'op':'queue','game':'baseball'}");
    ASSERT_JSON(bot_push(ann, "update"), "view.rated", "true");
    bot_push(bob, "update");
    OK(ann, "{'op':'move','move':'123'}");
    OK(bob, "{'op':'move','move':'456'}");
    while (strcmp(json_text(OK(bob, "{'op':'look'}"), "view.status"), "playing") == 0) {
        ASK(ann, "{'op':'move','move':'789'}"); // either may have the first seat
        ASK(bob, "{'op':'move','move':'123'}");
    }
    AWAIT(json_at(OK(ann, "{'op':'stats'}"), "standings.1.rating"));
    ASSERT_JSON(OK(bob, "{'op':'stats'}"), "standings.1.rating", "1662");
    ASSERT_JSON(OK(ann, "{'op':'stats'}"), "standings.1.rating", "1338");
    ASSERT_JSON(OK(bob, "{'op':'top','game':'baseball'}"), "boards.1.players", "2");
}

LOCAL_TEST(a_login_elsewhere_takes_the_player_its_matches_and_its_seat)
{
    start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob");
    const char *daily = json_text(OK(ann, "{'op':'daily','game':'baseball'}"), "events.0.key_hash");
    ASSERT_JSON(OK(bob, "{'op':'daily','game':'baseball'}"), "events.0.key_hash", "'%s'", daily);
    begin_duel(ann, bob);
    OK(bob, "{'op':'move','move':'789'}");
    Server *const route[] = {second, third, first, third};
    for (int i = 0; i < 4; i++) {
        const char *solo = json_text(OK(ann, "{'op':'new','game':'hangman'}"), "view.match");
        OK(ann, "{'op':'move','move':'e'}");
        Client *former = ann;
        ann = bot_login(route[i], "ann");
        bot_push(former, "replaced");
        ASSERT_JSON(OK(ann, "{'op':'look'}"), "view.turn", "%d", i + 2);
        OK(ann, "{'op':'move','move':'789'}");
        OK(bob, "{'op':'move','move':'789'}");
        ASSERT_JSON(OK(ann, "{'op':'look','match':'%s'}", solo), "view.turn", "1");
    }
    OK(bob, "{'op':'resign'}");
    while (strcmp(json_text(bot_push(ann, "update"), "view.status"), "won") != 0)
        continue;
    const cJSON *stats = OK(bot_login(second, "ann"), "{'op':'stats'}");
    ASSERT_JSON(stats, "stats.hangman.played", "4");
    ASSERT_JSON(stats, "standings.1.together_won", "1");
}

LOCAL_TEST(a_node_that_wakes_from_the_dead_cannot_write_a_player_that_it_lost)
{
    start_nodes();
    Client *stale = bot_register(first, "ann");
    OK(stale, "{'op':'new','game':'hangman'}");
    OK(stale, "{'op':'top'}"); // which waits for the store
    kill(first->pid, SIGSTOP);
    Client *ann = bot_login(second, "ann");
    OK(ann, "{'op':'move','move':'e'}");
    OK(ann, "{'op':'top'}");
    bot_send(stale, "{'op':'resign'}");
    kill(first->pid, SIGCONT);
    const char *last_words = client_rest(stale);
    ASSERT_HAS(last_words, "replaced");
    ck_assert(!strstr(last_words, "resigned") || strstr(last_words, "\"saved\":false"));
    AWAIT(strstr(server_log(first), "joined them again"));
    ann = bot_login(first, "ann");
    ASSERT_JSON(OK(ann, "{'op':'look'}"), "view.turn", "1");
    ASSERT_JSON(OK(ann, "{'op':'history'}"), "matches", "[]");
}

LOCAL_TEST_EACH(when_a_node_goes_so_do_its_players_and_rooms_and_the_match_is_void, 2)
{
    start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob");
    const char *room = begin_duel(ann, bob);
    server_stop(first, round ? SIGTERM : SIGKILL);
    ASSERT_REFUSED(ASK(bob, "{'op':'move','move':'123'}"), "no_match");
    ASSERT_JSON(bot_push(bob, "room_closed"), "voided", "true");
    ASSERT_JSON(OK(bob, "{'op':'who'}"), "count", "1");
    ASSERT_JSON(OK(bob, "{'op':'rooms'}"), "count", "0");
    ASSERT_REFUSED(ASK(bob, "{'op':'join','room':'%s'}", room), "no_room");
    ASSERT_JSON(OK(bot_login(third, "ann"), "{'op':'stats'}"), "standings.1.together_played", "0");
}

LOCAL_TEST(a_duel_waits_for_the_database_and_goes_on)
{
    Database *database = start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob");
    begin_duel(ann, bob);
    OK(bob, "{'op':'move','move':'789'}");
    database_stop(database, SIGINT);
    AWAIT(strstr(server_log(second), "cannot be reached"));
    OK(ann, "{'op':'move','move':'456'}");
    ASSERT_REFUSED(ASK(bob, "{'op':'move','move':'123'}"), "store_failed");
    ASSERT_JSON(OK(bob, "{'op':'who'}"), "count", "1");
    bob->pushes.length = 0;
    database_restart(database);
    ASSERT_JSON(await_turn(bob), "events.0.strikes", "3");
    ASSERT_JSON(OK(bob, "{'op':'move','move':'123'}"), "view.status", "'drawn'");
    ASSERT_LACKS(server_log(first), "has gone");
}

LOCAL_TEST(the_operator_reaches_every_node_from_any)
{
    start_nodes();
    Client *ann = bot_register(second, "ann"), *bob = bot_register(third, "bob");
    ASSERT_HAS(admin_at(1, "status", NULL).out, "nodes               3");
    admin_at(1, "announce", "hello");
    bot_push(ann, "announced");
    admin_at(1, "ban", "ann");
    bot_push(ann, "banned");
    admin_at(1, "kick", "bob");
    bot_push(bob, "disconnected");
    ASSERT_REFUSED(ASK(bot_connect(third), "{'op':'login','name':'ann','password':'" PASSWORD "'}"),
                   "banned");
}

LOCAL_TEST(the_databases_password_is_in_no_message)
{
    Database *database = database_start();
    const char *const urls[] = {
        FORMAT("postgres://arcade:s3cret-but-wrong@/postgres?host=%s", database->folder),
        FORMAT("postgres://arcade@/absent?host=%s&password=" DATABASE_PASSWORD, database->folder),
        "postgres://arcade:s3cret%zz@/db",
        "postgres://arcade:at@s3cret@/db",
        "postgres://arcade:s3cret/x@/db",
        "postgres://arcade:s3cret@[::1/db",
        "postgres://arcade:s3cret/db",
        "postgres:/arcade:s3cret@/db",
        "host=/none password=s3cret",
        "postgress://arcade:s3cret@/db"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        const char *const *commands[] = {ARGS("--store", urls[i]),
                                         ARGS("migrate", urls[i], server_store()),
                                         ARGS("backup", "--store", urls[i], test_path("copy")),
                                         ARGS("--store", urls[i], "-port"),
                                         ARGS(urls[i]),
                                         ARGS(FORMAT("--sotre=%s", urls[i]))};
        for (size_t c = 0; c < COUNT_OF(commands); c++) {
            Ran ran = oraksil_run(commands[c]);
            ck_assert(ran.status != 0 && test_count(ran.err, "\n") == 1);
            ASSERT_LACKS(ran.err, "s3cret");
        }
    }
}

LOCAL_TEST(a_store_migrates_whole_there_and_back)
{
    process_run(ARGS("cp", SOURCE_ROOT "/tests/fixtures/stores/format-1.db", server_store()));
    Server *server = server_start(NULL);
    Client *bot = bot_login(server, "첫손님");
    const char *token = json_text(OK(bot, "{'op':'token','password':'" PASSWORD "'}"), "token");
    const char *before = json_print(OK(bot, "{'op':'export'}"));
    server_stop(server, SIGTERM);
    server_query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)"
                 " INSERT INTO counters SELECT 1, 'Unknown.' || i, i FROM n");
    const char *count = server_query("SELECT count(*) || ' ' || sum(value) FROM counters");

    Database *database = database_start();
    ck_assert_int_eq(oraksil_run(ARGS("migrate", server_store(), database->url)).status, 0);
    ck_assert_int_eq(oraksil_run(ARGS("migrate", server_store(), database->url)).status, 1);
    ASSERT_HAS(database_query(database, "SELECT count(*) || ' ' || sum(value) FROM counters"),
               count);
    for (int back = 0; back <= 1; back++) {
        if (back)
            ck_assert_int_eq(
                oraksil_run(ARGS("migrate", database->url, test_path("back.db"))).status, 0);
        server = back ? server_start(ARGS("--store", test_path("back.db")))
                      : database_node(database, NULL);
        OK(bot = bot_connect(server), "{'op':'login','name':'첫손님','password':'%s'}", token);
        ck_assert(strcmp(json_print(OK(bot, "{'op':'export'}")), before) == 0);
        bot = bot_register(server, back ? "later" : "newcomer");
        bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
        ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    }
}

LOCAL_TEST(a_result_that_settles_elsewhere_during_a_disconnect_is_there_on_return)
{
    start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob");
    const char *ticket = json_text(OK(bob, "{'op':'ticket'}"), "ticket");
    begin_duel(ann, bob);
    client_close(bob);
    while (strcmp(json_text(bot_push(ann, "room"), "change"), "away") != 0)
        continue;
    OK(ann, "{'op':'resign'}");
    bob = bot_connect(second);
    OK(bob, "{'op':'resume','ticket':'%s'}", ticket);
    ASSERT_JSON(OK(bob, "{'op':'stats'}"), "standings.1.together_won", "1");
}

// Each statement holds what one of the node's two connections needs next.
LOCAL_TEST_EACH(a_node_that_freezes_with_a_lock_holds_nobody_up, 2)
{
    static const char *const locks[] = {"SELECT pg_advisory_xact_lock(1330790731)",
                                        "SELECT * FROM nodes ORDER BY id LIMIT 1 FOR UPDATE"};
    Database *database = start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob");
    pid_t holder = database_hold(database, locks[round]);
    OK(ann, "{'op':'new','game':'hangman'}");
    AWAIT(*database_query(database,
                          "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'"));
    kill(first->pid, SIGSTOP);
    database_query(
        database,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    process_wait(holder);
    AWAIT(strcmp(database_query(database, "SELECT count(*) FROM nodes"), "2\n") == 0);
    OK(bob, "{'op':'new','game':'hangman'}");
    ASSERT_LACKS(json_print(OK(bob, "{'op':'resign'}")), "saved");
    kill(first->pid, SIGCONT);
    AWAIT(strcmp(database_query(database, "SELECT count(*) FROM open_matches"), "1\n") == 0);
}

LOCAL_TEST(a_flood_from_another_nodes_room_voids_nobodys_match)
{
    Database *database = start_nodes();
    Client *ann = bot_register(first, "ann"), *bob = bot_register(second, "bob"),
           *flooder = bot_connect(second);
    OK(flooder, "{'op':'watch','room':'%s'}", begin_duel(ann, bob));
    ck_assert_int_eq(flood_repeat(flooder, 200000, "{'op':'narrate','on':true}"), 0);
    ASSERT_HAS(json_text(OK(flooder, "{'op':'look'}"), "narration"), "789");
    ASSERT_JSON(OK(bob, "{'op':'move','move':'123'}"), "view.status", "'won'");
    ck_assert_str_eq(database_query(database, "SELECT max(term) FROM nodes"), "1\n");
}

LOCAL_TEST(a_node_that_was_given_up_during_a_join_answers_it)
{
    Database *database = start_nodes();
    server_cap_memory(second, 1 << 30);
    Client *host = bot_connect(first), *guest = bot_connect(second);
    const char *room = json_text(OK(host, "{'op':'create','game':'rogue'}"), "room");
    OK(guest, "{'op':'rooms'}"); // so it knows the first node
    kill(second->pid, SIGSTOP);
    bot_send(guest, "{'op':'join','room':'%s'}", room);
    AWAIT(strcmp(database_query(database, "SELECT count(*) FROM nodes"), "2\n") == 0);
    kill(second->pid, SIGCONT);
    ASSERT_JSON(bot_accepted(bot_reply(guest)), "room", "'%s'", room);
}

LOCAL_TEST(a_long_match_and_a_private_room_cross_nodes_whole)
{
    start_nodes();
    Client *host = bot_connect(first), *guest = bot_connect(second);
    const char *room = json_text(OK(host, "{'op':'create','game':'baseball','mode':'race',"
                                          "'options':{'digits':5},'private':true}"),
                                 "room");
    OK(guest, "{'op':'rooms'}");   // so it knows the first node
    for (int i = 0; i < 25; i++) { // more often than one may guess
        OK(guest, "{'op':'join','room':'%s'}", room);
        OK(guest, "{'op':'leave'}");
    }
    OK(guest, "{'op':'join','room':'%s'}", room);
    OK(host, "{'op':'start'}");
    for (int i = 0; i < 20; i++) {
        flood_repeat(guest, 50, MISS);
        flood_repeat(host, 1, "{'op':'ping'}"); // which takes its updates
    }
    OK(guest, "{'op':'lang','lang':'ko'}");
    const cJSON *looked = OK(guest, "{'id':7,'op':'look'}");
    ASSERT_JSON(looked, "id", "7");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(looked, "history")), 1001);
    OK(guest, "{'op':'resign'}");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(OK(guest, "{'op':'replay'}"), "moves")), 1001);
    OK(guest, "{'op':'leave'}");
    flood_repeat(guest, 30, FORMAT("{'op':'join','room':'%cAAAAAAA'}", *room));
    ASSERT_JSON(ASK(guest, "{'op':'join','room':'%s'}", room), "error.limit", "'room_codes'");
}
