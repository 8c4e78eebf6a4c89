// Commands about other players: rooms, the queue, watching and chat.
#pragma once

#include "server/cluster/cluster_rpc.h"
#include "server/session/command.h"

// Those who wait for an opponent. Zeroed is none.
typedef struct Queues {
    List of_game[GAME_MOST];
} Queues;

extern const Command command_rooms, command_create, command_join, command_start, command_bot,
    command_kick, command_leave, command_ready, command_rematch, command_queue, command_pair,
    command_challenge, command_who, command_say, command_tell, command_ignore, command_chat,
    command_watch, command_spectate, command_spectators;
extern const NodeMessage node_message_waiting, node_message_lobby, node_message_whisper,
    node_message_challenge;
extern const RpcMethod rpc_who, rpc_rooms;
