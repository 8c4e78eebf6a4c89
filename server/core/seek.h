// Finding a player by name, on whichever node.
#pragma once

#include "server/core/inquiry.h"
#include "server/core/player.h"
#include "server/core/room.h"

typedef struct {
    int64_t number; // 0 if nobody is online under that name
    ShownName name;
    char room[ROOM_CODE_SIZE]; // where others may watch it play
    int64_t node;
} Found;

// The first member of the task's own struct.
typedef struct {
    Inquiry inquiry;
    char asked[96];
    Found found;
    TaskFn *then;
} Seek;

// Returns a task of `size` bytes for the caller to fill, and then to give to seek_run().
void *seek_create(Session *session, size_t size);
void seek_run(Seek *seek, const char *name, TaskFn *then);
// Whether it has found somebody other than the seeker. On false the request has been refused.
bool seek_found_other(Seek *seek);

extern const Message refusal_not_here;
