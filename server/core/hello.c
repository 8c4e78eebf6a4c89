#include "server/core/hello.h"

enum { PROTOCOL_VERSION = 1 };

typedef struct {
    int32_t line_bytes, matches, moves;
} Limits;

typedef struct {
    int32_t protocol;
    const char *version;
    Span games;
    Limits limits;
} Hello;

static const Message limits_part = {PART(Limits, FIELD(Limits, line_bytes, AS_INT),
                                         FIELD(Limits, matches, AS_INT),
                                         FIELD(Limits, moves, AS_INT))};

static const Message hello = {MESSAGE(
    "hello", NULL, Hello, FIELD(Hello, protocol, AS_INT), FIELD(Hello, version, AS_STRING),
    FIELD(Hello, games, AS_LIST(message_text_item)), FIELD(Hello, limits, AS_OBJECT(limits_part)))};

void hello_send(Session *session)
{
    const char *names[GAME_MOST];
    for (size_t i = 0; i < game_count; i++)
        names[i] = games[i]->name;
    Limits limits = {FRAMER_LONGEST_LINE, ARCADE_MOST_MATCHES, GAME_MOST_MOVES};
    session_push(session, &hello,
                 &(Hello){PROTOCOL_VERSION, ORAKSIL_VERSION, {names, game_count}, limits});
}
