// Rules that depend on the client's address, in a network namespace and behind HAProxy.
#include "tests/support/network.h"
#include "tests/support/web.h"

#define HERE "198.51.100.1"
#define FAR "203.0.113.7"
#define REGISTER "{'op':'register','name':'ann','password':'" PASSWORD "'}"
#define LOGIN "{'op':'login','name':'ann','password':'" PASSWORD "'}"

static void isolate(void)
{
    network_isolate(ARGS(HERE, FAR, "203.0.113.8", "2001:db8::1", "2001:db8::2", "2001:db8:1::1"));
}

static Client *from(const char *source, int port)
{
    Client *client = client_try_connect(strchr(source, ':') ? "2001:db8:1::1" : HERE, port, source);
    REQUIRE(client);
    return client;
}

static const char *greeting(const char *source, int port)
{
    return client_until(from(source, port), "\n");
}

LOCAL_TEST(a_password_from_another_machine_needs_tls)
{
    isolate();
    Identity identity = identity_make("arcade");
    Server *server = server_start(ARGS("--listen", "::", WITH_TLS(identity)));
    ASSERT_REFUSED(ASK(from(FAR, server->json_port), REGISTER), "cleartext");
    OK(client_connect_tls(HERE, server_port(server, "tls"), identity.chain), REGISTER);
    ASSERT_REFUSED(ASK(from("2001:db8::1", server->port), LOGIN), "cleartext");
    bot_login(server, "ann");
    ASSERT_HAS(server_log(server), "registered name=ann address=" HERE "\n");
}

LOCAL_TEST(the_operator_can_allow_cleartext)
{
    isolate();
    OK(from(FAR, server_start(ARGS("--listen", HERE, "--allow-cleartext-login"))->json_port),
       REGISTER);
}

LOCAL_TEST(an_address_has_only_so_many_connections)
{
    isolate();
    int port = server_start(ARGS("--listen", "::", "--max-address-connections", "1"))->json_port;
    static const char *const firsts[] = {FAR, "203.0.113.8", "2001:db8::1", "2001:db8:1::1"};
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        ASSERT_HAS(greeting(firsts[i], port), "hello");
    ASSERT_HAS(greeting(FAR, port), "address_connections");
    ASSERT_HAS(greeting("2001:db8::2", port), "address_connections");
}

LOCAL_TEST(only_a_listed_proxy_may_say_who_the_client_is)
{
    isolate();
    Server *server = server_start(
        ARGS("--listen", HERE, "--proxy-protocol", "json", "--proxy-from", "203.0.113.8/31"));
    ck_assert_str_eq(client_rest(from(FAR, server->json_port)), "");
    ASSERT_HAS(server_log(server), "--proxy-from does not list address=" FAR);
    Client *proxy = from("203.0.113.8", server->json_port),
           *mute = from("203.0.113.8", server->json_port);
    client_send(proxy, "PROXY TCP4 192.0.2.1 " HERE " 1 2\r\n");
    bot_push(proxy, "hello");
    client_send(mute, "hello, there\r\n");
    ck_assert_str_eq(client_rest(mute), "");
}

LOCAL_TEST(behind_haproxy_limits_and_the_cleartext_rule_see_the_real_client)
{
    isolate();
    Identity identity = identity_make("arcade");
    Server *server = server_start(
        ARGS("--proxy-protocol", "all", "--max-address-connections", "2", WITH_TLS(identity)));
    const char *both = test_write(
        "both.pem", FORMAT("%s%s", test_read(identity.chain, NULL), test_read(identity.key, NULL)));
    network_start_haproxy(
        FORMAT("listen v1\n bind :5001\n server a 127.0.0.1:%d send-proxy\n"
               "listen v2\n bind :5002\n server a 127.0.0.1:%d send-proxy-v2-ssl\n"
               "listen ends_tls\n bind :5003 ssl crt %s\n server a 127.0.0.1:%d send-proxy-v2-ssl\n"
               "listen passes_tls\n bind :5004\n server a 127.0.0.1:%d send-proxy-v2",
               server->json_port, server->port, both, server->port, server_port(server, "tls")),
        5000);
    ASSERT_REFUSED(ASK(from(FAR, 5001), REGISTER), "cleartext");
    ASSERT_REFUSED(ASK(from(FAR, 5002), REGISTER), "cleartext");
    ASSERT_HAS(greeting(FAR, 5001), "address_connections");
    OK(client_connect_tls(HERE, 5003, identity.chain), REGISTER);
    OK(client_connect_tls(HERE, 5004, identity.chain), LOGIN);
    ASSERT_HAS(server_log(server), "logged in name=ann address=" HERE "\n");
}

LOCAL_TEST(behind_haproxy_no_header_lets_a_banned_address_in)
{
    isolate();
    Server *server = server_start(NULL);
    network_start_haproxy(FORMAT("listen web\n mode http\n option forwardfor\n bind :5001\n"
                                 " server a 127.0.0.1:%d",
                                 server_port(server, "web")),
                          5000);
    ck_assert_int_eq(oraksil_admin(ARGS("ban", FAR)).status, 0);
    static const char *const lasts[] = {"X-Auth: 1\r\n", "X-Forwarded-For: 127.0.0.1\r\n", ""};
    for (size_t i = 0; i < COUNT_OF(lasts); i++) {
        Client *client = from(FAR, 5001);
        ASSERT_HAS(web_upgrade(client, lasts[i]), " 101 ");
        ASSERT_HAS(client_until(client, "\n"), "banned");
    }
}
