// The lists of all commands, messages between nodes and message types.
#pragma once

#include "server/cluster/cluster_rpc.h"
#include "server/session/command.h"

// Each ends with NULL.
extern const Command *const registry_commands[];
extern const NodeMessage *const registry_node_messages[];
extern const RpcMethod *const registry_rpc_methods[];
extern const Message *const registry_session_messages[]; // that belong to no command

// `const Message *`: all that need a row of text, and all that can travel between nodes.
Span registry_text_messages(void);
Span registry_node_types(void);
