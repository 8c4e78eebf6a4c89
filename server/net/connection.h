// Hosts a session on any transport: its turns at the input, its output, and its orderly end.
#pragma once

#include <uv.h>

#include "server/core/session.h"

enum { CONNECTIONS_SPARE_OUTPUTS = 128 };

typedef struct Connection Connection;

// Any of these may close the connection.
typedef struct {
    // Returns how many bytes it took. If any must wait, taken or not, it calls
    // connection_blocked(), and later connection_drained().
    size_t (*write)(Connection *connection, const char *bytes, size_t length);
    void (*set_reading)(Connection *connection, bool reading);
    // Optional. Receives what has come, without waiting for the loop.
    void (*read_now)(Connection *connection);
    size_t (*count_unwritten)(Connection *connection);
    // Tells the peer that nothing more will come. False if there is no use in waiting for its end.
    bool (*finish)(Connection *connection);
    // Calls connection_fini() later, and never inside this call.
    void (*close)(Connection *connection);
} Transport;

// What all connections share.
typedef struct {
    uv_loop_t *loop;
    Arcade *arcade;
    size_t most;
    size_t count;
    size_t closed;           // of those: without a descriptor, but not yet freed
    Allowance unwelcome;     // handshakes
    List prompt, backlogged; // the second have more input than a turn takes, and queue for turns
    // Lent to sessions that are answering, so that idle ones hold none.
    Buffer spare_outputs[CONNECTIONS_SPARE_OUTPUTS];
    size_t spare_count;
    Buffer whole; // scratch, for a transport's decoded input
    char input[32 << 10];
} Connections;

typedef enum { STAGE_ARRIVING, STAGE_DETECTING, STAGE_OPEN, STAGE_LINGERING, STAGE_CLOSED } Stage;

// Embedded, zeroed, in what its transport keeps.
struct Connection {
    const Transport *transport;
    Connections *owner;
    Link link;
    Deadline deadline;
    Buffer unread;
    uint32_t unwritten; // when the stall deadline was set
    uint8_t stage;
    bool reading : 1, peer_ended : 1, blocked : 1, backlogged : 1;
    Session session; // its `peer` from arrival on, and the rest from STAGE_OPEN on
};

// It is closed unless it begins within the time for a handshake.
void connection_init(Connection *connection, Connections *owner, const Transport *transport);
// Gives it that time afresh.
void connection_await_handshake(Connection *connection);
void connection_fini(Connection *connection);
// Whether it would only be turned away, and too many of its kind are getting a handshake already
// to be told so.
bool connection_is_beyond_telling(const Connection *connection);
// The transport is ready for lines. With AUDIENCE_UNKNOWN, the first bytes decide.
void connection_begin(Connection *connection, Audience audience);
void connection_set_reading(Connection *connection, bool reading);
void connection_receive(Connection *connection, const char *bytes, size_t length);
void connection_receive_end(Connection *connection);
void connection_blocked(Connection *connection);
void connection_drained(Connection *connection);
void connection_close(Connection *connection);

// The loop has woken: tells the core what time it is.
static inline void connections_note_time(Connections *connections)
{
    connections->arcade->deadlines.now = uv_now(connections->loop);
}

// Serves each woken session, and as many of the backlogged as a short while allows. Returns whether
// any still waits.
bool connections_serve(Connections *connections);
// Follows arcade_stop(): every connection gets a short while to take its last words.
void connections_stop(Connections *connections);
void connections_fini(Connections *connections);
