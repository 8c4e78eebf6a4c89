// How everybody did in one day's challenge.
#pragma once

#include "server/session/command.h"

extern const Message daily_results_reply, daily_results_share;

// `stored` holds DailyResult. `own` has the day and the game, and is finished if the player has a
// result.
void daily_results_send(Session *session, const DailyAttempt *own, const Buffer *stored);
