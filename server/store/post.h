// Letters between the servers that share a store, and which of them live. A letter is a row, and
// NOTIFY only rings the bell: so its size has no limit, and it waits while its receiver is away.
// Those of one sender arrive once and in order. One thread at a time may use a Post.
#pragma once

#include "server/store/store.h"

enum { POST_MOST_NODES = 28, POST_EVERYBODY = -1 };

typedef struct Post Post;

typedef struct {
    int64_t id;   // its store's epoch
    int64_t term; // rises each time that it was given up for dead
    int32_t slot; // no other living node has it
} Node;

typedef struct {
    int64_t node; // the receiver or the sender
    char *body;
} Letter;

// Zeroed is ready.
typedef struct {
    Buffer outgoing; // Letter; freed and emptied once they are sent
    bool leaving;
    Buffer incoming; // Letter; the caller frees and empties it
    Buffer nodes;    // Node: all that live, this one too
    bool failed;
} Round;

// Joins the others, and fills `round->nodes`. It gives NULL with no error for a store that cannot
// be shared.
Post *post_open(const Store *store, Round *round, Buffer *error);
void post_close(Post *post);
const char *post_error(const Post *post);
// Sends, waits a short while for letters, and receives. Unless it is called again within seconds,
// the others give this node up.
void post_exchange(Post *post, Round *round);
// From any thread: cuts the present or the next wait short.
void post_interrupt(Post *post);
