// SIGKILL at random moments under load. ORAKSIL_TEST_KILLS sets how many.
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

#include "tests/support/witness.h"

enum { BOTS = 4, LONGEST_LIFE_US = 160000, MOST_REQUESTS = 1500 };

static volatile sig_atomic_t victim;

static void on_alarm(int number)
{
    (void)number;
    kill(victim, SIGKILL);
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
            witness_send(&witnesses[i], random);
        for (int i = 0; i < BOTS; i++)
            alive &= witness_take_reply(&witnesses[i]);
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
    for (int i = 0; i < BOTS; i++)
        witnesses[i] = witness_register(server, i);
    for (long life = 0;; life++) {
        size_t mark = test_mark();
        for (int i = 0; i < BOTS; i++)
            witness_audit(&witnesses[i], server);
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
