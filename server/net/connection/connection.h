// Hosts a session on a stream of bytes: its admission, its output, and its orderly end.
#pragma once

#include <sys/types.h>

#include "protocol/audience.h"
#include "server/runtime/rate_limit.h"
#include "server/session/session.h"

enum { CONNECTIONS_SPARE_OUTPUTS = 128, CONNECTION_WRITTEN_OUT_OF_TURN = 16 << 10 };

typedef struct Connection Connection;

// Any of these may close the connection.
typedef struct {
    // It takes all. If any must wait, it calls connection_blocked(), and later
    // connection_drained().
    void (*write)(Connection *connection, const char *bytes, size_t length);
    // While this is on, it calls scheduler_note_input() whenever there is something to read.
    void (*set_reading)(Connection *connection, bool reading);
    // Without waiting: 0 at the end of the stream, and -1 if nothing has come.
    ssize_t (*read_now)(Connection *connection, char *bytes, size_t room);
    // What waits in our memory, and what waits there or in the kernel.
    size_t (*count_queued)(Connection *connection);
    size_t (*count_unwritten)(Connection *connection);
    // Tells the peer that nothing more will come. False if there is no use in waiting for its end.
    bool (*finish)(Connection *connection);
    // Calls connection_fini() later, and never inside this call.
    void (*close)(Connection *connection);
} Transport;

// TLS or WebSocket. The first member of its own struct.
typedef struct Layer Layer;
typedef struct {
    void (*receive)(Layer *layer, const char *bytes, size_t length); // calls layer_pass_up()
    void (*send)(Layer *layer, const char *bytes, size_t length);    // calls layer_pass_down()
    void (*finish)(Layer *layer);                                    // sends its last words
    void (*destroy)(Layer *layer);
} LayerKind;

struct Layer {
    const LayerKind *kind;
    size_t memory; // that it holds just now
    Connection *connection;
    Layer *above, *below;
};

// What reads before there is a session: a PROXY header, or HTTP requests. The first member of its
// own struct.
typedef struct Opener {
    // Returns how many bytes it took. If it has added a layer, the rest goes through that.
    size_t (*read)(struct Opener *opener, Connection *connection, const char *bytes, size_t length);
    void (*destroy)(struct Opener *opener);
    size_t memory;
} Opener;

// What all connections share.
typedef struct {
    Sessions *sessions;
    Runtime *runtime;
    size_t most;
    size_t count;
    size_t closed;       // of those: without a descriptor, but not yet freed
    RateLimit unwelcome; // handshakes
    List all;
    FairQueue waiting;   // for a turn
    uint64_t spent_ns;   // on turns, in this pass of the loop
    Connection *serving; // whose turn it is
    uint64_t turn_began_ns;
    // Lent to sessions that are answering, so that idle ones hold none.
    Buffer spare_outputs[CONNECTIONS_SPARE_OUTPUTS];
    size_t spare_count;
    Buffer decrypted, encrypted, unframed, framed; // the layers' scratch
    char input[32 << 10];
} Connections;

typedef enum {
    STAGE_ARRIVING,
    STAGE_DETECTING,
    STAGE_OPEN,
    STAGE_LINGERING,
    STAGE_CLOSED
} ConnectionStage;

// Embedded, zeroed, in what its transport keeps.
struct Connection {
    const Transport *transport;
    Connections *owner;
    Layer *layers; // the lowest
    Opener *opener;
    Link link;
    FairLink waiting;
    Charge charge;
    Deadline deadline;
    Buffer unread;
    uint32_t unwritten; // when the stall deadline was set
    uint8_t stage;
    bool reading : 1, peer_ended : 1, blocked : 1;
    bool readable : 1;      // it is to read in its next turn
    bool unread_is_raw : 1; // it has still to go through the top layer
    bool paused : 1;        // a layer can take nothing just now
    bool finishing : 1;     // the opener has said its last
    bool stopping : 1;      // its last deadline is set
    bool whole_lines : 1;   // a last line without its end is dropped
    Session session;        // its `peer` from arrival on, and the rest from STAGE_OPEN on
};

// It is closed unless it begins within the time for a handshake.
void connection_init(Connection *connection, Connections *owner, const Transport *transport);
// Gives it that time afresh, unless it is unwelcome.
void connection_await_handshake(Connection *connection);
// In the place of any former deadline.
void connection_set_deadline(Connection *connection, uint64_t delay, DeadlineFn *expire);
void connection_fini(Connection *connection);

// Takes the peer, in the place of any former one.
void connection_set_peer(Connection *connection, Peer peer);
// Whether a ban or a limit keeps it out.
bool connection_is_unwelcome(const Connection *connection);
// Whether it would only be turned away, and too many of its kind are getting a handshake already
// to be told so.
bool connection_must_close_silently(const Connection *connection);
// On top of the others.
void connection_add_layer(Connection *connection, Layer *layer);
Layer *connection_top_layer(const Connection *connection);
// Destroys the former one, which may be the caller. `opener` may be NULL.
void connection_set_opener(Connection *connection, Opener *opener);
// Each opens the session: to greet it, or to say why it cannot stay.
void connection_welcome(Connection *connection, Audience audience);
void connection_turn_away(Connection *connection, Audience audience);

// Through all the layers.
void connection_send(Connection *connection, const char *bytes, size_t length);
// Sends what the scratch buffer holds, and empties it.
void layer_pass_down(Layer *layer, Buffer *scratch);

// Writes what is ready, and decides what to wait for. It follows each change from outside a turn.
void connection_settle(Connection *connection);
// Its place in `waiting`.
int connection_rank(const Connection *connection);
// Whether it can handle input now, and whether it should read more.
bool connection_accepts_input(const Connection *connection);
bool connection_wants_input(const Connection *connection);
void connection_set_reading(Connection *connection, bool reading);

void connection_blocked(Connection *connection);
void connection_drained(Connection *connection);
// Follows app_stop(): it gets a short while to take its last words.
void connection_stop(Connection *connection);
void connection_close(Connection *connection);
