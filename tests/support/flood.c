#include "tests/support/flood.h"

#include <poll.h>
#include <sys/param.h>
#include <sys/socket.h>

Client *flood_connect(const Server *server, int host)
{
    Client *bot = client_connect(server, server->json_port);
    client_send(bot, FORMAT("PROXY TCP4 203.0.113.%d 127.0.0.1 1 2\r\n", host));
    REQUIRE(strstr(client_until(bot, "\n"), "hello"));
    return bot;
}

int flood_repeat(Client *bot, int times, const char *request)
{
    enum { AT_ONCE = 500 }; // whose replies the sockets can hold
    int refusals = 0;
    for (int left = times; left > 0; left -= AT_ONCE) {
        size_t mark = test_mark();
        const char *line = json_quotes(FORMAT("%s\n", request));
        Buffer lines = {0};
        for (int i = 0; i < MIN(left, AT_ONCE); i++)
            buffer_append_string(&lines, line);
        buffer_append_string(&lines, "{\"id\":\"end\",\"op\":\"ping\"}\n");
        client_send(bot, test_keep(buffer_string(&lines)));
        refusals += test_count(client_until(bot, "{\"id\":\"end\""), "{\"ok\":false");
        client_until(bot, "\n");
        test_release(mark);
    }
    return refusals;
}

int flood_long_matches(Client *bot, int most)
{
    int count = 0;
    while (count < most && !flood_repeat(bot, 1, LONG_MATCH) && !flood_repeat(bot, 4999, MISS))
        count++;
    return count;
}

void flood_abandon(Client *bot)
{
    struct linger abrupt = {.l_onoff = 1};
    setsockopt(bot->socket, SOL_SOCKET, SO_LINGER, &abrupt, sizeof abrupt);
    client_close(bot);
}

bool flood_has_reply(const Client *bot)
{
    return bot->unread.length || poll(&(struct pollfd){bot->socket, POLLIN}, 1, 0) > 0;
}
