#include "tests/support/web.h"

#include "tests/support/frames.h"

Response web_request(Client *client, const char *method, const char *path, const char *body)
{
    client_send(client, FORMAT("%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s",
                               method, path, body ? strlen(body) : 0, body ? body : ""));
    const char *head = client_until(client, "\r\n\r\n"),
               *length = strcasestr(head, "content-length:");
    REQUIRE(length);
    size_t size = strcmp(method, "HEAD") ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0;
    return (Response){head, client_exactly(client, size)};
}

Response web_get(const Server *server, const char *port_name, const char *path)
{
    return web_request(client_connect(server, server_port(server, port_name)), "GET", path, NULL);
}

const char *web_upgrade(Client *client, const char *more_headers)
{
    client->bytewise = true;
    client_send(client, FORMAT(FRAMES_UPGRADE "%s\r\n", more_headers));
    const char *head = client_until(client, "\r\n\r\n");
    client->bytewise = false;
    client->websocket = strstr(head, " 101 ");
    return head;
}

Client *web_bot(const Server *server)
{
    Client *bot = client_connect(server, server_port(server, "web"));
    ASSERT_HAS(web_upgrade(bot, ""), " 101 ");
    bot_push(bot, "hello");
    return bot;
}

long web_metric(const Server *server, const char *name)
{
    size_t mark = test_mark();
    const char *found =
        strstr(web_get(server, "metrics", "/metrics").body, FORMAT("\noraksil_%s ", name));
    long value = found ? strtol(strchr(found, ' '), NULL, 10) : -1;
    test_release(mark);
    return value;
}
