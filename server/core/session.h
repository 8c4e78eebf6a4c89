// One connection, as the core sees it: bytes go in, and bytes gather in `output`. Sending only
// appends and wakes the session; the host writes, and frees the session when it is closing.
#pragma once

#include "protocol/audience.h"
#include "protocol/framer.h"
#include "server/core/arcade.h"

enum {
    SESSION_LINES_A_TURN = 128,
    SESSION_OUTPUT_PAUSE = 256 << 10, // with this much unsent, no more input is read
    SESSION_OUTPUT_MOST = 8 << 20,    // pushes can go past the pause, up to here
};

// How a session reads and writes. Handlers never ask which one they serve.
typedef struct {
    void (*greet)(Session *session);
    void (*read)(Session *session, const Frame *frame);
    void (*reply)(Session *session, Value value);
    void (*refuse)(Session *session, const Refusal *refusal);
    // The bytes depend only on the audience, language, charset and colour.
    void (*render_push)(Session *session, Value value, Buffer *out);
    void (*interrupt)(Session *session); // optional: a push is about to be written
    // Appends what says that a message's news is not on disk, and returns how many bytes before the
    // message's end it belongs.
    size_t (*mark_unsaved)(Session *session, Buffer *mark);
    void (*prompt)(Session *session); // optional: the session is ready for its next line
    void (*redraw)(Session *session); // optional: shows again where the session is
} Codec;

extern const Codec json_codec, text_codec;

struct Session {
    Arcade *arcade;
    const Codec *codec;
    Link link, woken;
    Framer framer;
    Buffer output;
    Player *player;    // NULL once it has left
    Match *match;      // the one last started or named
    struct Task *task; // while one runs, input waits
    struct Holds *holds;
    const Language *language;
    Audience audience;
    bool color, closing, refused, answering, hears_lobby;
    uint64_t chat_spent_until;

    // The JSON codec's: the id of the request being answered.
    bool has_id, with_text;
    int32_t id_number;
    char *id_string;
    // The text codec's.
    bool has_spoken, prompted;
    struct Question *question;
};

// For the host.
void session_init(Session *session, Arcade *arcade, Audience audience);
void session_greet(Session *session);
void session_fini(Session *session);
bool session_accepts_input(const Session *session);
// Returns how many bytes it took: fewer than all when it stops accepting, or has had its turn.
size_t session_feed(Session *session, const char *bytes, size_t length);
// The peer will send no more. Call it whenever the session accepts input, until it is closing.
void session_end_input(Session *session);
// How much of the output may be written, and how much of it the host has taken.
size_t session_sendable(const Session *session);
void session_sent(Session *session, size_t length);
// Lets go of the player, ahead of session_fini().
void session_leave(Session *session);

// For handlers, which answer each request exactly once.
void session_reply(Session *session, const Message *message, const void *object);
// The same, but it leaves only once all that `player` (if not NULL) has done is on disk.
void session_reply_saved(Session *session, const Player *player, const Message *message,
                         const void *object);
void session_refuse(Session *session, const Refusal *refusal);
void session_refuse_as(Session *session, const Message *kind, const char *subject);
void session_push(Session *session, const Message *message, const void *object);
void session_push_saved(Session *session, const Player *player, const Message *message,
                        const void *object);
void session_push_rendered(Session *session, const Buffer *bytes);
void session_wake(Session *session);
void session_prompt(Session *session);
void session_redraw(Session *session);
void session_close(Session *session);
// Pushes a last message that has no fields, and closes.
void session_dismiss(Session *session, const Message *message);
// Lets go of the session's own player, and takes `player` from any other session.
void session_become(Session *session, Player *player);
// The session's match, if it still has moves to make there.
Match *session_live_match(const Session *session);
// Whether it plays or watches a running match, and so has a board to look at.
bool session_has_board(const Session *session);

extern const Message push_shutdown, push_replaced, push_full;
// Every message that sessions, codecs and tasks send of their own accord.
extern const Message *const session_messages[];
