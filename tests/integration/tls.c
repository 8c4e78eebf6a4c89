// The TLS port, with openssl s_client as the client.
#include <openssl/ssl.h>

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

static bool reads_pong(SSL *ssl)
{
    char reply[4096];
    for (int length; (length = SSL_read(ssl, reply, sizeof reply)) > 0;)
        if (memmem(reply, (size_t)length, "{\"ok\":true}", strlen("{\"ok\":true}")))
            return true;
    return false;
}

// Returns whether a ping is answered after so many updates of the key, which come in one write.
static bool survives_key_updates(const Server *server, int count)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL *ssl = SSL_new(context);
    Client *client = client_connect(server, server_port(server, "tls"));
    SSL_set_fd(ssl, client->socket);
    REQUIRE(SSL_connect(ssl) == 1);
    const char *ping = "{\"op\":\"ping\"}\n";
    char *bytes;
    SSL_write(ssl, ping, (int)strlen(ping));
    REQUIRE(reads_pong(ssl)); // so the handshake is over there too
    SSL_set0_wbio(ssl, BIO_new(BIO_s_mem()));
    while (count--)
        REQUIRE(SSL_key_update(ssl, SSL_KEY_UPDATE_NOT_REQUESTED) && SSL_do_handshake(ssl) == 1);
    SSL_write(ssl, ping, (int)strlen(ping));
    size_t length = (size_t)BIO_get_mem_data(SSL_get_wbio(ssl), &bytes);
    client_send_bytes(client, bytes, length);
    bool answered = reads_pong(ssl);
    SSL_free(ssl);
    SSL_CTX_free(context);
    return answered;
}

LOCAL_TEST(a_client_may_update_its_key_but_not_a_thousand_times_at_once)
{
    Identity identity = identity_make("arcade");
    Server *server = server_start(ARGS(WITH_TLS(identity)));
    ck_assert(survives_key_updates(server, 2));
    ck_assert(!survives_key_updates(server, 1000));
}
