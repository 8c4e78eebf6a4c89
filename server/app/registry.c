#include "server/app/registry.h"

#include <assert.h>
#include <stdlib.h>

#include "protocol/message_pack.h"
#include "server/codecs/codecs.h"
#include "server/commands/account/account.h"
#include "server/commands/account/account_load.h"
#include "server/commands/account/wrong_guess.h"
#include "server/commands/admin/admin.h"
#include "server/commands/play/play.h"
#include "server/commands/records/records.h"
#include "server/commands/social/social.h"
#include "server/remote/find_online.h"
#include "server/remote/remote_home.h"
#include "server/remote/remote_proxy.h"
#include "server/rooms/departed.h"
#include "server/rooms/room_match_view.h"
#include "server/session/idle_timeout.h"
#include "server/session/sanctions.h"

// The busiest come first; the rest are in the order in which `help` lists them.
const Command *const registry_commands[] = {&command_move,
                                            &command_new,
                                            &command_play,
                                            &command_look,
                                            &command_lobby,
                                            &command_resign,
                                            &command_hint,
                                            &command_review,
                                            &command_rules,
                                            &command_queue,
                                            &command_challenge,
                                            &command_rooms,
                                            &command_create,
                                            &command_join,
                                            &command_bot,
                                            &command_start,
                                            &command_ready,
                                            &command_rematch,
                                            &command_kick,
                                            &command_leave,
                                            &command_who,
                                            &command_say,
                                            &command_tell,
                                            &command_ignore,
                                            &command_chat,
                                            &command_watch,
                                            &command_spectators,
                                            &command_stats,
                                            &command_badges,
                                            &command_top,
                                            &command_daily,
                                            &command_arena,
                                            &command_history,
                                            &command_replay,
                                            &command_help,
                                            &command_quit,
                                            &command_register,
                                            &command_login,
                                            &command_logout,
                                            &command_password,
                                            &command_key,
                                            &command_token,
                                            &command_tokens,
                                            &command_revoke,
                                            &command_export,
                                            &command_delete,
                                            &command_lang,
                                            &command_color,
                                            &command_plain,
                                            &command_charset,
                                            &command_ping,
                                            &command_narrate,
                                            &command_ticket,
                                            &command_resume,
                                            &command_typed_move,
                                            &command_spectate,
                                            &command_pair,
                                            &command_rejoin,
                                            NULL};

const NodeMessage *const registry_node_messages[] = {
    &node_message_request,    &node_message_report,      &node_message_identity,
    &node_message_end,        &node_message_call,        &node_message_answer,
    &node_message_waiting,    &node_message_lobby,       &node_message_whisper,
    &node_message_challenge,  &node_message_taken,       &node_message_announce,
    &node_message_disconnect, &node_message_sanctions,   &node_message_race_decided,
    &node_message_written,    &node_message_wrong_guess, NULL};

const RpcMethod *const registry_rpc_methods[] = {&rpc_who,   &rpc_rooms,   &rpc_find,
                                                 &rpc_place, &rpc_release, NULL};

const Message *const registry_session_messages[] = {
    &push_shutdown,      &push_replaced,        &push_full,          &push_too_slow,
    &push_timed_out,     &push_banned,          &push_announced,     &push_disconnected,
    &refusal_too_fast,   &refusal_cleartext,    &refusal_plays_only, &refusal_muted,
    &refusal_unknown_op, &refusal_unknown_game, &refusal_guest,      &refusal_busy,
    &refusal_memory,     &refusal_store_failed, &refusal_unanswered, NULL};

typedef struct {
    const Message *items[LANGUAGE_SLOTS];
    size_t count;
} MessageList;

static MessageList text_messages, node_types;

static void add(MessageList *list, const Message *const *messages)
{
    for (; messages && *messages; messages++) {
        assert(list->count < COUNT_OF(list->items));
        list->items[list->count++] = *messages;
    }
}

static void add_commands(const Command *const *commands)
{
    for (; *commands; commands++) {
        assert((*commands)->request.size <= sizeof(Request));
        add(&text_messages, (*commands)->sends);
    }
}

// Before main(), so that every thread may read the lists.
__attribute__((constructor)) static void list_messages(void)
{
    add(&text_messages, refusal_kinds);
    add(&text_messages, registry_session_messages);
    add(&text_messages, codec_messages);
    add(&text_messages, game_common_events);
    add(&text_messages, MESSAGES(race_mode.view, &room_seating));
    add_commands(registry_commands);
    add_commands(admin_commands);
    for (const Game *const *game = games; game < games + game_count; game++) {
        add(&text_messages, MESSAGES((*game)->view, (*game)->stats, (*game)->score, (*game)->note));
        add(&text_messages, (*game)->events);
        add(&text_messages, (*game)->shared ? (*game)->shared->events : NULL);
        add(&text_messages, (*game)->refusals);
        add(&node_types, MESSAGES((*game)->options));
    }
    add(&node_types, text_messages.items);
    for (const Command *const *command = registry_commands; *command; command++)
        add(&node_types, MESSAGES(&(*command)->request));
    for (const NodeMessage *const *kind = registry_node_messages; *kind; kind++)
        add(&node_types, MESSAGES(&(*kind)->message));
    for (const RpcMethod *const *method = registry_rpc_methods; *method; method++)
        add(&node_types, MESSAGES((*method)->answer));
    qsort(node_types.items, node_types.count, sizeof(Message *), message_compare_types);
}

Span registry_text_messages(void)
{
    return (Span){text_messages.items, text_messages.count};
}

Span registry_node_types(void)
{
    return (Span){node_types.items, node_types.count};
}
