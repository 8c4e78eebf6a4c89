#include <signal.h>
#include <stdlib.h>

#include "tests/support/client.h"

static void assert_one_line(Ran ran, const char *cause)
{
    ck_assert_int_ne(ran.status, 0);
    ck_assert_str_eq(ran.out, "");
    ASSERT_HAS(ran.err, cause);
    ck_assert_int_eq(test_count(ran.err, "\n"), 1);
}

LOCAL_TEST(help_and_version_work)
{
    ASSERT_HAS(oraksil_run(ARGS("--help")).out, "--json-port N");
    ASSERT_HAS(oraksil_run(ARGS("--version")).out, "oraksil 0.");
}

LOCAL_TEST(a_bad_start_names_its_cause_in_one_line)
{
    Server *server = server_start(NULL);
    const char *other = test_path("other.db");
    assert_one_line(oraksil_run(ARGS("--prot", "1")), "unknown option --prot");
    assert_one_line(oraksil_run(ARGS("--port")), "--port needs a value");
    assert_one_line(oraksil_run(ARGS("--port=70000")), "from 0 to 65535");
    assert_one_line(oraksil_run(ARGS("--lang", "xx")), "one of en, ko");
    assert_one_line(oraksil_run(ARGS("dance")), "unknown command");
    assert_one_line(oraksil_run(ARGS("--data", test_path("nowhere"))), "nowhere: No such file");
    assert_one_line(oraksil_run(ARGS("--store", other, "--port", FORMAT("%d", server->port))),
                    "address already in use");
    assert_one_line(oraksil_run(ARGS("--store", server_store(), "--port", "0")),
                    "another oraksil is using it");
    test_write("data/hangman/words.csv", "word\nno1\nno2\n");
    assert_one_line(oraksil_run(ARGS("--data", test_path("data"))), "words.csv:2: word is \"no1\"");
    ASSERT_HAS(oraksil_run(ARGS("check-data", test_path("data"))).err,
               "words.csv:3: word is \"no2\"");
    setenv("ORAKSIL_JSON_PORT", "x", 1);
    assert_one_line(oraksil_run(NULL), "ORAKSIL_JSON_PORT is \"x\"");
}

LOCAL_TEST(options_come_from_the_environment_and_data_is_overridden_file_by_file)
{
    test_write("data/hangman/words.csv", "Word\nEyes\n");
    setenv("ORAKSIL_DATA", test_path("data"), 1);
    setenv("ORAKSIL_LANG", "ko", 1);
    setenv("ORAKSIL_PORT", "not read, since --port is given", 1);
    Server *server = server_start(NULL);
    ASSERT_HAS(server->ready, FORMAT("ready text=127.0.0.1:%d json=127.0.0.1:%d", server->port,
                                     server->json_port));
    const char *output = client_script(server, "hangman hard\ne\nrogue\n");
    ASSERT_HAS(output, "E _ E _");
    ASSERT_HAS(output, "웨이브 1/10");
    ASSERT_HAS(oraksil_run(ARGS("check-data", "--port", "0")).out, "words.csv: 1 rows");
}

LOCAL_TEST(a_signal_tells_the_players_and_exits_0)
{
    Server *server = server_start(NULL);
    Client *person = person_connect(server);
    client_connect(server, server->port);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    ASSERT_HAS(client_rest(person), "shutting down");
}

LOCAL_TEST(check_data_says_how_many_faults_it_does_not_list)
{
    Buffer words = {0};
    buffer_append_string(&words, "word\n");
    for (int i = 0; i < 3000; i++)
        buffer_append_string(&words, "x1\n");
    test_write("data/hangman/words.csv", test_keep(buffer_string(&words)));
    const char *listing = oraksil_run(ARGS("check-data", "--data", test_path("data"))).err;
    int listed = test_count(listing, "words.csv:");
    ASSERT_HAS(listing, FORMAT("\n%d fault(s), and up to %d more that are not listed", listed,
                               3000 - listed));
    assert_one_line(oraksil_run(ARGS("--data", test_path("data"))),
                    FORMAT("lists %d more", listed - 1));
}
