// Three nodes behind HAProxy, under load, while a node or the database goes.
#include <signal.h>

#include "tests/support/database.h"
#include "tests/support/network.h"
#include "tests/support/witness.h"

enum { NODES = 3, BOTS = 6, ROUNDS = 60 };

typedef struct {
    Database *database;
    Server *nodes[NODES], balancer;
    Witness witnesses[BOTS];
    bool cut[BOTS];
    Key key;
    Random random;
} Hall;

static void audit(Hall *hall)
{
    for (int i = 0; i < BOTS; i++) {
        witness_audit(&hall->witnesses[i], &hall->balancer);
        hall->cut[i] = false;
    }
}

static Hall *open_hall(void)
{
    Hall *hall = test_keep(memory_zeroed(sizeof *hall));
    hall->database = database_start();
    hall->random = random_stream(&hall->key, 0, 0);
    hall->balancer = (Server){.host = "127.0.0.1", .json_port = network_free_port()};
    const char *sections = FORMAT(
        "listen bots\n bind 127.0.0.1:%d\n balance roundrobin\n retries 3\n option redispatch 1",
        hall->balancer.json_port);
    for (int i = 0; i < NODES; i++) {
        hall->nodes[i] = database_node(hall->database, ARGS("--proxy-protocol", "all"));
        sections = FORMAT("%s\n server n%d 127.0.0.1:%d send-proxy-v2", sections, i,
                          hall->nodes[i]->json_port);
    }
    network_start_haproxy(sections, network_free_port());
    for (int i = 0; i < BOTS; i++)
        hall->witnesses[i] = witness_register(&hall->balancer, i);
    audit(hall);
    return hall;
}

// The signal, unless it is 0, reaches `victim` while requests are on their way. Returns how many
// bots have lost their connections.
static int play(Hall *hall, int rounds, pid_t victim, int signal)
{
    int cut = 0;
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < BOTS; i++)
            if (!hall->cut[i])
                witness_send(&hall->witnesses[i], &hall->random);
        if (signal && round == rounds / 2)
            kill(victim, signal);
        for (int i = 0; i < BOTS; i++)
            if (!hall->cut[i])
                cut += hall->cut[i] = !witness_take_reply(&hall->witnesses[i]);
    }
    return cut;
}

LOCAL_TEST(a_node_is_killed_under_load_and_its_players_go_on_elsewhere)
{
    Hall *hall = open_hall();
    ck_assert_int_eq(play(hall, 2 * ROUNDS, hall->nodes[0]->pid, SIGKILL), BOTS / NODES);
    server_stop(hall->nodes[0], SIGKILL);
    audit(hall);
    ck_assert_int_eq(play(hall, ROUNDS, 0, 0), 0);
    audit(hall);
}

LOCAL_TEST_EACH(the_database_restarts_under_load_and_all_catches_up_once, 2)
{
    Hall *hall = open_hall();
    for (int i = 0; i < BOTS; i++)
        hall->witnesses[i].trusts_unsaved = true;
    int signal = round ? SIGQUIT : SIGINT;
    ck_assert_int_eq(play(hall, ROUNDS, 0, 0) + play(hall, 8, hall->database->pid, signal), 0);
    database_stop(hall->database, signal);
    for (int i = 0; i < BOTS; i++)
        bot_send(hall->witnesses[i].client, "{'op':'new','game':'hangman'}\n{'op':'resign'}");
    for (int i = 0; i < 2 * BOTS; i++)
        ck_assert(witness_take_reply(&hall->witnesses[i / 2]));
    database_restart(hall->database);
    ck_assert_int_eq(play(hall, ROUNDS, 0, 0), 0);
    audit(hall);
    for (int i = 0; i < NODES; i++) {
        ASSERT_HAS(server_log(hall->nodes[i]), "the store works again");
        ASSERT_LACKS(server_log(hall->nodes[i]), DATABASE_PASSWORD);
    }
}
