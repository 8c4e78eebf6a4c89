// A player's place on another node. Commands about that place are sent there, and what its proxy is
// told comes back as typed messages.
#pragma once

#include "server/remote/remote_protocol.h"
#include "server/session/command.h"

extern const Message refusal_unanswered;
// Takes back a place that a proxy has kept.
extern const Command command_rejoin;

// Runs the command on that node, and answers it. If the proxy ends first, the command is run here
// instead. `guessed` is given back as a guess at a room's code if the player gets in.
void remote_forward(Session *session, int64_t node, const Command *command, const void *request,
                    bool guessed);
// The player is losing its session, and may come back to its place on another node with a new one.
void remote_suspend(Player *player);
// The node may be NODE_ALL.
void remote_places_forget_node(Sessions *sessions, int64_t node, bool keeps_its_rooms);
