// Steps of play that many tests take.
#pragma once

#include "tests/support/sim.h"

enum { MINUTE_MS = 60 * 1000, HOUR_MS = 60 * MINUTE_MS, DAY_MS = 24 * HOUR_MS };

#define MOVE(client, text) sim_ask(client, "{'op':'move','move':'%s'}", text)
#define LOOK(client) sim_ask(client, "{'op':'look'}")
#define ASK(client, op) sim_ask(client, "{'op':'" op "'}")

// Of the current match, if that is solo or a race.
const char *sim_secret(const SimClient *client);
// Wins the current match of baseball, solo or a race, at that try.
const cJSON *sim_win_in(SimClient *client, int tries);
// Both queue, and time passes until they have a match.
void sim_pair(Sim *sim, SimClient *one, SimClient *other, const char *game);
// A duel from the queue that is played to its end.
void sim_duel(Sim *sim, SimClient *winner, SimClient *loser);
// The host makes a room, and `other` joins it. Returns its code.
const char *sim_room(SimClient *host, SimClient *other, const char *game, const char *mode);
