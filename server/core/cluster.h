// The other servers on this store, if any, and letters to them. An arcade that is alone has no
// others, so what is sent to everybody reaches only itself.
#pragma once

#include <cJSON.h>

#include "server/core/arcade.h"
#include "server/store/post.h"

enum { NODE_HERE = 0 };

typedef struct {
    Arcade *arcade;
    int64_t sender;
    const cJSON *enclosure; // NULL if there is none
    const Match *match;     // likewise, or if this node has other rules or data
} Delivery;

typedef struct {
    Message message; // of fields that JSON can be bound to
    void (*receive)(const Delivery *delivery, const void *letter);
} LetterKind;

#define LETTER(name, Type, ...)                \
    {                                          \
        MESSAGE(name, NULL, Type, __VA_ARGS__) \
    }

// On false, `error` says why.
bool cluster_open(Arcade *arcade, Buffer *error);
// Once the arcade is stopping and otherwise idle: whether it has taken its leave of the others.
bool cluster_has_left(Arcade *arcade);
void cluster_fini(Arcade *arcade);

// Nodes, without this one.
Span cluster_others(const Arcade *arcade);
// Whether letters cannot get through just now.
bool cluster_is_cut_off(const Arcade *arcade);
// Whether they cannot, or so many wait that what can wait should. letters_resume() follows.
bool cluster_is_backed_up(const Arcade *arcade);
// This node's, or -1 when it is alone for good.
int cluster_slot(const Arcade *arcade);
// NODE_HERE unless another has it.
int64_t cluster_node_of_slot(const Arcade *arcade, int slot);

// It waits for as long as the store is away. To NODE_HERE, it is received inside this call.
void cluster_send(Arcade *arcade, int64_t node, const LetterKind *kind, const void *letter);
void cluster_send_with(Arcade *arcade, int64_t node, const LetterKind *kind, const void *letter,
                       Value enclosure);
// To another node, with a finished match or NULL.
void cluster_send_match(Arcade *arcade, int64_t node, const LetterKind *kind, const void *letter,
                        const Match *match);
// Here and to all the others.
void cluster_send_to_all(Arcade *arcade, const LetterKind *kind, const void *letter);
// To the others, unless they cannot be reached: it would be stale by the time they can.
void cluster_spread(Arcade *arcade, const LetterKind *kind, const void *letter);
