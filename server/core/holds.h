// Keeps a session's output back until the batch that holds what it tells is on disk. If that takes
// too long, the output goes on with a mark that says so.
#pragma once

#include "server/core/session.h"

enum { HOLD_MOST_MS = 2000 };

typedef struct Holds Holds;

// Holds the message that was just written from `start` on, if the player has anything unsaved.
void holds_add(Session *session, size_t start, const Player *player);
// What waits for that account will never be saved, and goes on with the mark.
void holds_forfeit(Arcade *arcade, int64_t account);
// After each commit.
void holds_release(Arcade *arcade);
size_t holds_sendable(const Session *session);
void holds_sent(Session *session, size_t length);
void holds_fini(Session *session);
