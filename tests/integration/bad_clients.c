// Whatever one client does, the others play on.
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "common/random.h"
#include "tests/support/client.h"

static void assert_serves(const Server *server)
{
    Client *bot = bot_connect(server);
    ASSERT_JSON(bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}")), "view.status", "'won'");
}

TEST(resets_at_any_moment_harm_nobody)
{
    Server *server = server_any();
    const char *const inputs[] = {"",
                                  "half a li",
                                  "rogue\r\n1\r\n1\r\n",
                                  "register someone\r\nhalf",
                                  "{\"op\":\"stats\",\"name\":\"nobody\"}\n",
                                  FORMAT("register %s " PASSWORD "\nstats\n", bot_unique_name())};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        Client *client = client_connect(server, server->port);
        client_send(client, inputs[i]);
        OK(bot_connect(server), "{'op':'ping'}");
        setsockopt(client->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
                   sizeof(struct linger));
        client_close(client);
    }
    assert_serves(server);
}

TEST(noise_is_survived)
{
    Server *server = server_any();
    for (int seed = 0; seed < 40; seed++) {
        Key key = random_key_from_seed("noise");
        Random random = random_stream(&key, 0, (uint32_t)seed);
        char noise[2000] = "{";
        for (size_t i = seed % 2; i < sizeof noise; i++)
            noise[i] = (char)(random_below(&random, 4)
                                  ? random_below(&random, 256)
                                  : (uint8_t) "\xff\xfa\xf0\r\n\x1b"[random_below(&random, 6)]);
        Client *client = client_connect(server, server->port);
        client_send_bytes(client, noise, sizeof noise);
        shutdown(client->socket, SHUT_WR);
        ck_assert_str_ne(client_rest(client), "");
    }
    assert_serves(server);
}

TEST(an_endless_line_draws_one_error)
{
    Client *person = person_connect(server_any());
    const char *chunk = FORMAT("%0*d", 100000, 0);
    for (int i = 0; i < 20; i++)
        client_send(person, chunk);
    client_send(person, "\r\nquit\r\n");
    const char *output = client_rest(person);
    ck_assert_int_eq(test_count(output, "longer than 8192 bytes"), 1);
    ASSERT_HAS(output, "Goodbye");
}

// Sends until the server stops reading; returns the bytes sent, or -1 if it closed.
static long send_until_blocked(Client *client, const char *request, int timeout_ms)
{
    size_t length = strlen(request), sent = 0;
    while (poll(&(struct pollfd){client->socket, POLLOUT, 0}, 1, timeout_ms) == 1) {
        ssize_t taken = send(client->socket, request + sent % length, length - sent % length,
                             MSG_DONTWAIT | MSG_NOSIGNAL);
        if (taken < 0 && errno != EAGAIN)
            return -1;
        sent += (size_t)MAX(taken, 0);
        REQUIRE(sent < 256 << 20);
    }
    return (long)sent;
}

LOCAL_TEST(a_client_that_never_reads_is_closed)
{
    Server *server = server_start(ARGS("--stall-seconds", "1"));
    ck_assert_int_eq(send_until_blocked(bot_connect(server),
                                        FORMAT("{\"op\":\"ping\",\"id\":\"%0*d\"}\n", 8000, 0),
                                        60000),
                     -1);
    assert_serves(server);
}

TEST(a_client_that_reads_late_loses_nothing)
{
    Server *server = server_any();
    Client *bot = bot_connect(server);
    const char *request = FORMAT("{\"op\":\"ping\",\"id\":\"%0*d\"}\n", 8000, 0);
    long whole_requests = send_until_blocked(bot, request, 200) / (long)strlen(request);
    assert_serves(server);
    ck_assert_int_gt(whole_requests, 32);
    for (long i = 0; i < whole_requests; i++)
        bot_accepted(bot_reply(bot));
}

LOCAL_TEST(one_too_many_is_told_that_the_arcade_is_full)
{
    Server *server = server_start(ARGS("--max-connections", "2"));
    Client *first = bot_connect(server);
    bot_connect(server);
    ASSERT_HAS(client_rest(client_connect(server, server->port)), "full");
    ASSERT_HAS(client_rest(client_connect(server, server->json_port)), "{\"ev\":\"full\"");
    OK(first, "{'op':'ping'}");
}

LOCAL_TEST(a_client_that_reads_slowly_is_not_taken_for_one_that_never_does)
{
    Client *bot = bot_connect(server_start(ARGS("--stall-seconds", "1")));
    const char *request = "{\"op\":\"stats\"}\n";
    for (int i = 0; i < 3000; i++)
        client_send(bot, request);
    client_send(bot, "{\"op\":\"quit\"}\n");
    static char bytes[12001];
    int lines = 0;
    ssize_t length;
    for (int reads = 0; (length = recv(bot->socket, bytes, sizeof bytes - 1, MSG_WAITALL)) > 0;
         reads++) {
        bytes[length] = '\0';
        lines += test_count(bytes, "\n");
        poll(NULL, 0, reads < 75 ? 40 : 0); // the client's own pace: it waits for nothing
    }
    ck_assert_int_eq(lines, 3001);
}
