// The whole core. Each line's first byte picks a visitor, or lets time pass, or hangs one up; a $
// stands for a room's code. Bots must get only JSON, and the arcade must close clean.
#include <unistd.h>

#include "common/file.h"
#include "protocol/json_read.h"
#include "server/core/room.h"
#include "tests/fuzz/harness.h"
#include "tests/support/stage.h"

enum { VISITORS = 5, OPERATOR = VISITORS - 1 };

static Visitor *arrive(Stage *stage, int who)
{
    static const Audience audiences[VISITORS] = {AUDIENCE_PERSON, AUDIENCE_SCRIPT, AUDIENCE_JSON,
                                                 AUDIENCE_JSON};
    if (who == OPERATOR)
        return visitor_operate(stage);
    return visitor_arrive_from(stage, audiences[who], who % 2 ? "203.0.113.1" : "::1", false);
}

static void send_line(Visitor *visitor, const char *line, size_t length)
{
    const Room *room = visitor->session.arcade->rooms;
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '$' && room)
            buffer_append_string(&visitor->unsent, room->code);
        else
            buffer_append_char(&visitor->unsent, line[i]);
    }
    visitor_send(visitor, "");
}

static void check_output(Visitor *visitor, bool is_bot)
{
    const char *line = buffer_string(&visitor->received);
    for (size_t length; is_bot && *line; line += length + 1)
        REQUIRE(json_read(line, length = strcspn(line, "\n")));
    visitor->received.length = 0;
}

void fuzz(char *input, size_t length)
{
    unlink(test_path("store.db"));
    Stage *stage = stage_create();
    Visitor *all[VISITORS] = {0};
    for (char *line = input, *end; line < input + length; line = end + 1) {
        end = memchr(line, '\n', length - (size_t)(line - input));
        end = end ? end : input + length;
        int who = (uint8_t)(*line - '0') % VISITORS;
        if (!all[who] || all[who]->gone)
            all[who] = arrive(stage, who);
        if (*line == '.' || *line == ':')
            stage_pass(stage, *line == '.' ? 1000 : 70000);
        else if (*line >= 'a' && *line <= 'e')
            visitor_leave(all[who]);
        else if (end > line)
            send_line(all[who], line + 1, (size_t)(end - line - 1));
        if (*line >= '0' && *line <= '4') // others run together with the next line
            stage_settle(stage);
        for (int i = 0; i < VISITORS; i++)
            if (all[i])
                check_output(all[i], i >= 2);
    }
    stage_settle(stage);
}
