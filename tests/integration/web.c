// HTTP, WebSocket and the operator's port, without a browser.
#include "tests/support/web.h"

#include <signal.h>

#include "tests/support/frames.h"

static Client *connect_web(const Server *server)
{
    return client_connect(server, server_port(server, "web"));
}

LOCAL_TEST(the_page_comes_with_a_strict_policy_and_nothing_else_is_served)
{
    test_write("data/web/style.css", "body { color: red }");
    Server *server = server_start(ARGS("--data", test_path("data")));
    Client *client = connect_web(server);
    Response page = web_request(client, "GET", "/?from=friend", NULL);
    ASSERT_HAS(page.head, "content-security-policy: default-src 'none'; script-src 'self';");
    ASSERT_HAS(page.body, "<main");
    ASSERT_HAS(web_request(client, "HEAD", "/main.js", NULL).head, "text/javascript");
    ck_assert_str_eq(web_request(client, "GET", "/style.css", NULL).body, "body { color: red }");
    ASSERT_HAS(web_request(client, "GET", "/words/ko.json", NULL).body,
               "\"game.rogue\":\"로그라이크\"");
    static const char *const absent[] = {"/metrics", "/../text/en.csv", "/%2e%2e/badges.csv"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        ASSERT_HAS(web_get(server, "web", absent[i]).head, " 404 ");
    ASSERT_HAS(web_request(client, "GET", "/m%61in.js", NULL).head, " 200 ");
    ASSERT_HAS(web_request(client, "GET", "http://localhost/main.js", NULL).head, " 200 ");
    ASSERT_HAS(web_request(client, "POST", "/", "x").head, " 405 ");
}

LOCAL_TEST(only_the_pages_own_origin_or_a_listed_one_gets_a_websocket)
{
    static const char *const origins[][2] = {
        {"https://arcade.test", " 101 "},           {"https://friend.test", " 101 "},
        {"https://friend.test.evil.test", " 403 "}, {"https://friend.te", " 403 "},
        {"http://arcade.test:81", " 403 "},         {"null", " 403 "}};
    Server *server = server_start(ARGS("--web-origins", "https://other.test,https://friend.test/"));
    for (size_t i = 0; i < COUNT_OF(origins); i++)
        ASSERT_HAS(web_upgrade(connect_web(server), FORMAT("Origin: %s\r\n", origins[i][0])),
                   origins[i][1]);
    ASSERT_HAS(web_upgrade(client_connect(server, server_port(server, "metrics")), ""), " 403 ");
}

LOCAL_TEST(a_message_is_a_line_however_it_is_cut)
{
    Client *bot = web_bot(server_start(NULL));
    bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
    Buffer frames = {0};
    frames_add(&frames, FRAMES_TEXT_START, "{\"op\":", 6);
    frames_add(&frames, FRAMES_END, "\"ping\"}", 7);
    client_send_bytes(bot, test_keep(frames.data), frames.length);
    bot_accepted(bot_reply(bot));
    ASSERT_REFUSED(ASK(bot, "%9000s", "x"), "line_too_long");
    OK(bot, "{'op':'quit'}");
    ck_assert_str_eq(client_rest(bot), "close 1000\n");
}

LOCAL_TEST(a_pipeline_through_waits_and_a_full_socket_stays_in_order)
{
    enum { COUNT = 3000 };
    Client *bot = web_bot(server_start(NULL));
    bot_send(bot, "{'op':'register','name':'ann','password':'" PASSWORD "'}");
    Buffer requests = {0};
    for (int i = 0; i < COUNT; i++)
        buffer_printf(&requests, "{\"id\":%d,\"op\":\"%s\"}\n", i, i % 100 ? "stats" : "top");
    client_send(bot, test_keep(buffer_string(&requests)));
    client_until(bot, "\n");
    for (int i = 0; i < COUNT; i++)
        REQUIRE(strstr(client_until(bot, "\n"), FORMAT("{\"id\":%d,\"ok\":true", i)));
}

LOCAL_TEST(the_limits_hold_for_a_browser_too)
{
    Server *server = server_start(ARGS("--handshake-seconds", "1", "--stall-seconds", "1"));
    Client *slow = connect_web(server), *deaf = web_bot(server);
    client_send(slow, "GET / HT");
    for (int i = 0; i < 4000; i++)
        bot_send(deaf, "{'op':'stats'}");
    ck_assert_str_eq(client_rest(slow), "");
    AWAIT(web_metric(server, "connections") == 0);

    server_stop(server, SIGTERM);
    server = server_start(ARGS("--max-connections", "3"));
    Client *last = web_bot(server), *late;
    while (web_upgrade(late = connect_web(server), ""), !strstr(client_until(late, "\n"), "full"))
        last = late;
    server_stop(server, SIGTERM);
    ASSERT_HAS(client_rest(last), "shutdown");
}

LOCAL_TEST(behind_a_proxy_the_cleartext_rule_sees_the_real_client)
{
    static const char *const cases[][3] = {
        {"127.0.0.1", "", "true"},
        {"203.0.113.7", "", "false"},
        {"203.0.113.7", "X-Forwarded-For: 127.0.0.1\r\nX-Forwarded-Proto: https\r\n", "false"},
        {"127.0.0.1", "X-Forwarded-For: 127.0.0.1, 203.0.113.7\r\n", "false"},
        {"127.0.0.1", "X-Forwarded-For: 127.0.0.1\r\nX-Forwarded-For: 203.0.113.7\r\n", "false"},
        {"127.0.0.1", "X-Auth: 1\r\nX-Forwarded-For: 203.0.113.7\r\n", "false"},
        {"127.0.0.1", "X-Forwarded-For: unknown\r\n", "false"},
        {"127.0.0.1", "X-Forwarded-For: 203.0.113.7\r\nX-Forwarded-Proto: https, http\r\n",
         "false"},
        {"127.0.0.1", "X-Forwarded-For: 203.0.113.7\r\nX-Forwarded-Proto: https\r\n", "true"}};
    Server *server = server_start(ARGS("--proxy-protocol", "web"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Client *client = connect_web(server);
        client_send(client, FORMAT("PROXY TCP4 %s 127.0.0.1 1 2\r\n", cases[i][0]));
        web_upgrade(client, cases[i][1]);
        ASSERT_JSON(bot_push(client, "hello"), "passwords", "%s", cases[i][2]);
    }
}

LOCAL_TEST(with_a_certificate_it_is_https_and_follows_a_reload)
{
    Identity live = identity_make("old"), next = identity_make("new");
    Server *server = server_start(ARGS(WITH_TLS(live)));
    int port = server_port(server, "web");
    Client *in_the_clear = connect_web(server);
    client_send(in_the_clear, FRAMES_UPGRADE "\r\n");
    ck_assert_ptr_null(client_try_until(in_the_clear, " 101 "));
    ASSERT_HAS(
        web_request(client_connect_tls(server->host, port, live.chain), "GET", "/", NULL).body,
        "<main");
    test_write("old.crt", test_read(next.chain, NULL));
    test_write("old.key", test_read(next.key, NULL));
    oraksil_admin(ARGS("reload"));
    Client *bot = client_connect_tls(server->host, port, next.chain);
    web_upgrade(bot, "");
    OK(bot, "{'op':'ping'}");
}

LOCAL_TEST(the_metrics_count_what_happens_and_stay_on_loopback)
{
    Server *server = server_start(ARGS("--listen", "127.0.0.2"));
    ASSERT_HAS(server->ready, " metrics=127.0.0.1:");
    Client *bot =
        bot_register(&(Server){.host = "127.0.0.2", .json_port = server->json_port}, "ann");
    OK(bot, "{'op':'new','game':'rogue'}");
    ASK(bot, "{'op':'move','move':'dance'}");
    ck_assert_int_eq(web_metric(server, "connections"), 1);
    ck_assert_int_eq(web_metric(server, "matches"), 1);
    ck_assert_int_eq(web_metric(server, "requests_total"), 3);
    ck_assert_int_eq(web_metric(server, "refusals_total{code=\"illegal_move\"}"), 1);
    ck_assert_int_gt(web_metric(server, "flush_delay_seconds_count"), 0);
    ck_assert_int_gt(web_metric(server, "loop_delay_seconds_count"), 0);
    ck_assert_str_eq(web_get(server, "metrics", "/healthz").body, "ok\n");

    server_query("ALTER TABLE counters RENAME TO elsewhere");
    bot_send(bot, "{'op':'resign'}");
    AWAIT(strstr(web_get(server, "metrics", "/healthz").head, " 503 "));
    ck_assert_int_gt(web_metric(server, "flush_failures_total"), 0);
    server_query("ALTER TABLE elsewhere RENAME TO counters");
    AWAIT(strstr(web_get(server, "metrics", "/healthz").head, " 200 "));
}

LOCAL_TEST_EACH(a_pipelined_request_may_have_a_body, 2)
{
    Server *server = server_start(NULL);
    Client *client = client_connect(server, server_port(server, round ? "metrics" : "web"));
    const char *head = FORMAT("GET %s HTTP/1.1\r\nHost: a\r\n", round ? "/healthz" : "/icon.svg");
    client_send(client, FORMAT("%s\r\n%sContent-Length: 5\r\n\r\nhello%sConnection: close\r\n\r\n",
                               head, head, head));
    ck_assert_int_eq(test_count(client_rest(client), "HTTP/1.1 200 "), 3);
}

LOCAL_TEST(over_tls_a_pipeline_behind_a_wait_is_answered_whole)
{
    Identity identity = identity_make("arcade");
    Server *server = server_start(ARGS(WITH_TLS(identity)));
    Client *bot = client_connect_tls(server->host, server_port(server, "web"), identity.chain);
    web_upgrade(bot, "");
    Buffer requests = {0};
    for (int i = 0; i <= 120; i++)
        buffer_printf(&requests, "{\"id\":%d,\"op\":\"%s\"}\n", i, i ? "ping" : "top");
    client_send(bot, test_keep(buffer_string(&requests)));
    for (int i = 0; i <= 120; i++)
        ASSERT_JSON(bot_accepted(bot_reply(bot)), "id", "%d", i);
}

LOCAL_TEST(a_proxy_may_call_it_wss)
{
    Client *bot = connect_web(server_start(NULL));
    web_upgrade(bot, "X-Forwarded-For: 203.0.113.7\r\nX-Forwarded-Proto: wss\r\n");
    ASSERT_JSON(bot_push(bot, "hello"), "passwords", "true");
}

LOCAL_TEST(a_forwarded_address_may_have_a_port)
{
    static const char *const clients[][2] = {
        {"203.0.113.7:4711", "hello"},   {"203.0.113.8:4711", "hello"}, {"203.0.113.7", "full"},
        {"[2001:db8::1]:4711", "hello"}, {"[2001:db8:1::1]", "hello"},  {"2001:db8::2", "full"}};
    Server *server = server_start(ARGS("--max-address-connections", "1"));
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        Client *bot = connect_web(server);
        web_upgrade(bot, FORMAT("X-Forwarded-For: %s\r\n", clients[i][0]));
        ASSERT_JSON(json_parse(client_until(bot, "\n")), "ev", "'%s'", clients[i][1]);
    }
}

static void send_frame(Client *bot, uint8_t kind, const char *payload)
{
    Buffer frames = {0};
    frames_add(&frames, kind, payload, strlen(payload));
    client_send_bytes(bot, test_keep(frames.data), frames.length);
}

LOCAL_TEST(a_message_may_be_indented_but_a_string_holds_no_line_end)
{
    Client *bot = web_bot(server_start(NULL));
    send_frame(bot, FRAMES_WHOLE_TEXT, "{\n  \"id\": 1,\r\n  \"op\": \"ping\"\n}\n");
    ASSERT_JSON(bot_reply(bot), "", "{'id':1,'ok':true}");
    send_frame(bot, FRAMES_WHOLE_TEXT, "{\"id\":\"a\nb\",\"op\":\"ping\"}");
    ASSERT_REFUSED(bot_reply(bot), "bad_json");
    ASSERT_JSON(OK(bot, "{'id':2,'op':'ping'}"), "id", "2");
}

LOCAL_TEST(quitting_and_stopping_end_with_a_close_frame)
{
    Server *server = server_start(NULL);
    Client *leaving = web_bot(server), *staying = web_bot(server);
    bot_send(leaving, "{'op':'top'}\n{'op':'quit'}");
    ASSERT_HAS(client_rest(leaving), "{\"ok\":true}\nclose 1000\n");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
    ASSERT_HAS(client_rest(staying), "shutdown\"}\nclose 1001\n");
}

LOCAL_TEST(an_offer_of_http2_is_declined)
{
    Server *server = server_start(NULL);
    Client *client = client_connect(server, server_port(server, "metrics"));
    client_send(client,
                "GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: Upgrade, HTTP2-Settings\r\n"
                "Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n");
    ASSERT_HAS(client_until(client, "\r\n"), " 200 ");
    client_until(client, "\r\n\r\nok\n");
    ck_assert_str_eq(web_request(client, "GET", "/healthz", NULL).body, "ok\n");
}

LOCAL_TEST(a_bad_request_is_told_why)
{
    const char *const cases[][2] = {
        {"hello, there\r\n\r\n", " 400 "},
        {"GET / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", " 400 "},
        {FORMAT("GET / HTTP/1.1\r\nCookie: a%40000s\r\n\r\n", "a"), " 431 "},
        {"GET / HTTP/1.1\r\nConnection: Upgrade, close\r\nUpgrade: websocket\r\n\r\n", " 426 "},
        {"GET / HTTP/1.1\r\nConnection: Upgrade, close\r\nUpgrade: websocket\r\n"
         "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: short\r\n\r\n",
         " 400 "}};
    Server *server = server_start(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Client *client = connect_web(server);
        client_send(client, cases[i][0]);
        ASSERT_HAS(client_rest(client), cases[i][1]);
    }
}
