// One connection, as the core sees it: bytes go in, and bytes gather in `output`. Sending only
// appends and wakes the session; the host writes, and frees the session when it is closing.
#pragma once

#include "protocol/audience.h"
#include "protocol/framer.h"
#include "protocol/render.h"
#include "server/core/arcade.h"

enum {
    // A turn at the loop ends with whichever comes first.
    SESSION_LINES_A_TURN = 64,
    SESSION_BYTES_A_TURN = 32 << 10,
    SESSION_NS_A_TURN = 250000,
    SESSION_OUTPUT_PAUSE = 256 << 10, // with this much unsent, no more input is read
};

// Who is at the other end.
typedef struct {
    Tab *tab; // of its address; NULL on this machine
    Quota *quota;
    bool secure; // a password may cross this connection
    bool one_too_many, is_operator;
    bool stands_in; // for a player on another node
} Peer;

// Why a session is sent away.
typedef struct {
    const char *limit, *reason;
    int64_t ends_at;
} Parting;

extern const Field parting_fields[];
#define PARTING(wire_name, row_id) \
    .name = (wire_name), .row = (row_id), .size = sizeof(Parting), .fields = parting_fields

// All that the bytes of a message depend on, so that any thread can render it.
typedef struct {
    Screen screen;
    Audience audience;
    Charset charset;
    bool with_text;  // of a reply
    bool relayed;    // to another node, which adds what its terminal needs
    Buffer *scratch; // the thread's own
} Format;

// How a session reads and writes. Handlers never ask which one they serve.
typedef struct {
    void (*greet)(Session *session);
    void (*read)(Session *session, const Frame *frame);
    // A reply is these two, in this order.
    void (*open_reply)(Session *session, Buffer *out);
    void (*render_reply)(const Format *format, Value value, Buffer *out);
    void (*refuse)(Session *session, const Refusal *refusal);
    void (*render_push)(const Format *format, Value value, Buffer *out);
    void (*interrupt)(Session *session); // optional: a push is about to be written
    // Appends what says that a message's news is not on disk, and returns how many bytes before the
    // message's end it belongs.
    size_t (*mark_unsaved)(Session *session, Buffer *mark);
    // Appends what a stand-in was told on another node: pushes, and perhaps the reply.
    void (*relay)(Session *session, const char *output);
    void (*prompt)(Session *session); // optional: the session is ready for its next line
    void (*redraw)(Session *session); // optional: shows again where the session is
} Codec;

extern const Codec json_codec, text_codec;

struct Session {
    Arcade *arcade;
    const Codec *codec;
    Link link, woken;
    Framer framer;
    Subscription subscription; // to everybody, if it is seen
    Buffer output;
    size_t output_sent;  // of that
    struct Spool *spool; // a large reply
    struct Throttle *throttle;
    Player *player;    // NULL once it has left
    Match *match;      // the one last started or named
    struct Task *task; // while one runs, input waits
    struct Holds *holds;
    struct Away *away; // its place, if that is on another node
    Peer peer;
    Screen screen;
    Deadline patience;
    uint64_t quiet_since;
    Allowance chat;
    Audience audience : 8;
    uint8_t chosen; // preferences that wait for an account
    bool closing : 1, refused : 1, answering : 1, hears_lobby : 1, mid_line : 1;
    // It came in by a ticket, or by the play key of an account with a password.
    bool plays_only : 1;
    bool by_token : 1;
    bool guessed_room : 1; // the present request's code has been counted as a guess

    // The text codec's.
    bool has_spoken : 1, prompted : 1;
    // The JSON codec's: the id of the request being answered.
    bool has_id : 1, with_text : 1;
    int32_t id_number;
    char *id_string;
    struct Question *question;
};

// For the host.
void session_init(Session *session, Arcade *arcade, Audience audience, Peer peer);
void session_greet(Session *session);
void session_fini(Session *session);
bool session_accepts_input(const Session *session);
// Returns how many bytes it took: fewer than all when it stops accepting, or has had its turn.
size_t session_feed(Session *session, const char *bytes, size_t length, uint64_t began_ns);
// The peer will send no more. Call it whenever the session accepts input, until it is closing.
void session_end_input(Session *session);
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
void session_relay(Session *session, const char *output);
void session_wake(Session *session);
void session_prompt(Session *session);
void session_redraw(Session *session);
void session_close(Session *session);
// Pushes a last message, and closes.
void session_dismiss(Session *session, const Message *message);
void session_dismiss_with(Session *session, const Message *message, const Parting *parting);
// Sends it away to get its memory back.
void session_evict(Session *session);

// Whether it is in `sessions`, rather than backstage.
bool session_is_seen(const Session *session);
// NULL on this machine.
const char *session_address(const Session *session);
// An event about a player (or NULL) at this session's address.
void session_log(const Session *session, const char *event, const char *name, const char *message);
Format session_format(const Session *session);
// The session's language without colour or layout, for text that goes inside a field.
Screen session_bare_screen(const Session *session);
// Lets go of the session's own player, and takes `player` from any other session.
void session_become(Session *session, Player *player);
// The session's match, if it still has moves to make there.
Match *session_live_match(const Session *session);

extern const Message push_shutdown, push_replaced, push_full;
// Every message that sessions, codecs and tasks send of their own accord.
extern const Message *const session_messages[];
