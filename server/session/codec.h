// How a session reads and writes. A codec owns its framing and its state, and handlers never ask
// which one they serve.
#pragma once

#include "protocol/refusal.h"
#include "protocol/render.h"

typedef struct Session Session;
typedef struct CodecKind CodecKind;

// All that the bytes of a message depend on, so that any thread can render it.
typedef struct {
    const CodecKind *codec;
    Screen screen;
    bool with_text;  // of a reply
    Buffer *scratch; // the thread's own
} Format;

struct CodecKind {
    bool interactive; // a person reads it as it comes

    // Takes bytes up to the end of one request, and runs it between session_begin_request() and
    // session_end_request(). Returns false if the bytes ended no request.
    bool (*read)(Session *session, const char **at, const char *end);
    void (*end_turn)(Session *session);  // brings the Codec's own fields up to date
    void (*end_input)(Session *session); // until it closes the session

    void (*render_reply)(const Format *format, Value value, Buffer *out);
    void (*render_push)(const Format *format, Value value, Buffer *out);
    void (*refuse)(Session *session, const Refusal *refusal);
    // Appends what says that a message's news is not on disk, and returns how many bytes before the
    // message's end it belongs.
    size_t (*mark_unsaved)(Session *session, Buffer *mark);

    // The rest are optional.
    void (*greet)(Session *session);
    void (*open_reply)(Session *session, Format *format, Buffer *out); // before `render_reply`
    size_t (*copies)(const Session *session); // how many times the next reply will say everything
    void (*interrupt)(Session *session);      // a push is about to be written
    void (*prompt)(Session *session);         // the session is ready for its next request
    void (*redraw)(Session *session);         // shows again where the player is
    void (*close)(Session *session);          // no more will be read
    void (*destroy)(Session *session);
    void (*serve)(Session *session); // of a woken session that has no host
};

// The first member of the codec's own struct.
typedef struct {
    const CodecKind *kind;
    uint32_t memory;  // that it holds
    bool mid_request; // one has begun, and not ended
} Codec;
