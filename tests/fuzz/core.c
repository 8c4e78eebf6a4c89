// The whole core. Each line's first byte picks a client, or lets time pass, or hangs one up; a $
// stands for a room's code. Bots must get only JSON, and the server must close clean.
#include <unistd.h>

#include "protocol/audience.h"
#include "protocol/json_read.h"
#include "server/rooms/room.h"
#include "tests/fuzz/harness.h"
#include "tests/support/sim.h"

enum { CLIENTS = 5, OPERATOR = CLIENTS - 1 };

static SimClient *arrive(Sim *sim, int who)
{
    static const Audience audiences[CLIENTS] = {AUDIENCE_PERSON, AUDIENCE_SCRIPT, AUDIENCE_JSON,
                                                AUDIENCE_JSON};
    if (who == OPERATOR)
        return sim_connect_operator(sim);
    return sim_connect_from(sim, audiences[who], who % 2 ? "203.0.113.1" : "::1", false);
}

static void send_line(SimClient *client, const char *line, size_t length)
{
    const Room *room = rooms_of(client->session.sessions)->by_code;
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '$' && room)
            buffer_append_string(&client->unsent, room->code);
        else
            buffer_append_char(&client->unsent, line[i]);
    }
    sim_send(client, "");
}

static void check_output(SimClient *client, bool is_bot)
{
    const char *line = buffer_string(&client->received);
    for (size_t length; is_bot && *line; line += length + 1)
        REQUIRE(json_read(line, length = strcspn(line, "\n")));
    client->received.length = 0;
}

void fuzz(char *input, size_t length)
{
    unlink(test_path("store.db"));
    Sim *sim = sim_create();
    SimClient *all[CLIENTS] = {0};
    for (char *line = input, *end; line < input + length; line = end + 1) {
        end = memchr(line, '\n', length - (size_t)(line - input));
        end = end ? end : input + length;
        int who = (uint8_t)(*line - '0') % CLIENTS;
        if (!all[who] || all[who]->gone)
            all[who] = arrive(sim, who);
        if (*line == '.' || *line == ':')
            sim_pass(sim, *line == '.' ? 1000 : 70000);
        else if (*line >= 'a' && *line <= 'e')
            sim_disconnect(all[who]);
        else if (end > line)
            send_line(all[who], line + 1, (size_t)(end - line - 1));
        if (*line >= '0' && *line <= '4') // others run together with the next line
            sim_settle(sim);
        for (int i = 0; i < CLIENTS; i++)
            if (all[i])
                check_output(all[i], i >= 2);
    }
    sim_settle(sim);
}
