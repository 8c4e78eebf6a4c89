// Keeps a session's output back until the batch that holds its news is on disk. If that takes too
// long, the output goes on with a mark that says so.
#pragma once

#include "server/session/session.h"

enum { COMMIT_WAIT_MOST_MS = 2000 };

// Holds the message that was just written from `start` on, if the player has anything unsaved.
void commit_wait_add(Session *session, size_t start, const Player *player);
// Marks the message that ends there as not saved. Returns how many bytes that has added.
size_t commit_wait_mark(Session *session, size_t end);
// What waits for that player will never be saved, and goes on with the mark.
void commit_wait_forfeit(Sessions *sessions, int64_t player);
// After each batch.
void commit_wait_release(Sessions *sessions);

size_t commit_wait_sendable(const Output *output);
void commit_wait_sent(Output *output, size_t length);
void commit_wait_fini(Session *session);
