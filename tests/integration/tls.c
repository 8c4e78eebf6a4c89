// The TLS port, with openssl s_client as the client.
#include "tests/support/client.h"

static Client *connect_tls(const Server *server, Identity trusted)
{
    return client_connect_tls(server->host, server_port(server, "tls"), trusted.chain);
}

LOCAL_TEST(it_serves_people_scripts_and_bots_as_the_main_port_does)
{
    Identity identity = identity_make("arcade");
    Server *server = server_start(ARGS(WITH_TLS(identity)));
    Client *person = connect_tls(server, identity), *bot = connect_tls(server, identity);
    bot_finish(bot, OK(bot, "{'op':'new','game':'hangman'}"));
    ASSERT_HAS(client_until(person, PROMPT), "Number baseball");
    ASSERT_HAS(person_type(person, "baseball"), "The secret is");
    client_send(person, "quit\n");
    ASSERT_HAS(client_rest(person), "Goodbye");
}

LOCAL_TEST(a_long_pipeline_comes_back_whole_and_in_order)
{
    enum { COUNT = 3000 };
    Identity identity = identity_make("arcade");
    Client *bot = connect_tls(server_start(ARGS(WITH_TLS(identity))), identity);
    Buffer requests = {0};
    for (int i = 0; i < COUNT; i++)
        buffer_printf(&requests, "{\"id\":%d,\"op\":\"stats\"}\n", i);
    client_send(bot, test_keep(buffer_string(&requests)));
    client_until(bot, "\n");
    for (int i = 0; i < COUNT; i++)
        REQUIRE(strstr(client_until(bot, "\n"), FORMAT("{\"id\":%d,\"ok\":true", i)));
}

LOCAL_TEST(a_handshake_that_fails_or_stalls_is_closed_and_one_too_many_is_told)
{
    Identity identity = identity_make("arcade");
    Server *server = server_start(
        ARGS(WITH_TLS(identity), "--handshake-seconds", "1", "--max-connections", "2"));
    Client *wrong = client_connect(server, server_port(server, "tls"));
    Client *slow = client_connect(server, server_port(server, "tls"));
    client_send(wrong, "hangman, please\r\n");
    client_send(slow, "\x16\x03\x01\x02");
    ASSERT_LACKS(client_rest(wrong), "Hangman");
    ck_assert_str_eq(client_rest(slow), "");
    bot_connect(server);
    bot_connect(server);
    ASSERT_HAS(client_rest(connect_tls(server, identity)), "The arcade is full");
}

LOCAL_TEST(a_new_certificate_is_loaded_only_with_its_own_key)
{
    Identity live = identity_make("old"), next = identity_make("new");
    Identity old = {test_write("trusted.crt", test_read(live.chain, NULL))};
    Server *server = server_start(ARGS(WITH_TLS(live)));
    Client *earlier = connect_tls(server, old);
    OK(earlier, "{'op':'ping'}");
    test_write("old.crt", test_read(next.chain, NULL));
    ASSERT_HAS(oraksil_admin(ARGS("reload")).err, "it is not the key of");
    OK(connect_tls(server, old), "{'op':'ping'}");
    test_write("old.key", test_read(next.key, NULL));
    ck_assert_int_eq(oraksil_admin(ARGS("reload")).status, 0);
    OK(connect_tls(server, next), "{'op':'ping'}");
    OK(earlier, "{'op':'ping'}");
}

LOCAL_TEST(bad_files_stop_the_start_with_their_cause)
{
    Identity identity = identity_make("arcade");
    const char *locked = test_path("locked.key");
    process_run(ARGS("openssl", "pkey", "-in", identity.key, "-aes128", "-passout", "pass:abcd",
                     "-out", locked));
    const struct {
        Identity given;
        const char *cause;
    } cases[] = {{{identity.chain, "/nowhere"}, "/nowhere: No such file"},
                 {{identity.key, identity.key}, "not a certificate"},
                 {{identity.chain, identity.chain}, "not a private key"},
                 {{identity.chain, locked}, "passphrase"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Ran ran =
            oraksil_run(ARGS("--port", "0", "--store", server_store(), WITH_TLS(cases[i].given)));
        ASSERT_HAS(ran.err, cases[i].cause);
        ck_assert(ran.status == 1 && test_count(ran.err, "\n") == 1);
    }
    ASSERT_HAS(oraksil_run(ARGS("--tls-cert", identity.chain)).err, "go together");
}
