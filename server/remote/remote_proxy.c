#include "server/remote/remote_proxy.h"

#include <stdlib.h>

#include "protocol/json_write.h"
#include "protocol/message_pack.h"
#include "server/players/results.h"
#include "server/rooms/member.h"
#include "server/session/abuse_limits.h"
#include "server/session/command.h"

enum { REPORT_BYTES = 32 << 10 };

typedef struct {
    int64_t node, id;
} ProxyKey;

typedef struct Proxy {
    ProxyKey key;
    Session session;
    Codec codec;
    Charge charge;
    Counters told; // as its home knows them
    int64_t told_match;
    int64_t answering; // the number of a request that has not been reported as answered, or 0
    int32_t throttle_ms;
    bool asked;
    UT_hash_handle hh;
} Proxy;

static Proxy *find_proxy(const Delivery *delivery, int64_t id)
{
    Proxy *proxy;
    ProxyKey key = {delivery->sender, id};
    HASH_FIND(hh, delivery->sessions->services.remote->proxies, &key, sizeof key, proxy);
    return proxy;
}

static void destroy(Proxy *proxy)
{
    HASH_DEL(proxy->session.sessions->services.remote->proxies, proxy);
    session_fini(&proxy->session);
    charge_fini(&proxy->charge);
    peer_close(&proxy->session.peer);
    counters_fini(&proxy->told);
    free(proxy);
}

static void evict(Charge *charge)
{
    session_evict(&CONTAINER_OF(charge, Proxy, charge)->session);
}

// The output is a line for each item, which begins with the comma that parts it from the one
// before.
static void write_item(Buffer *out, RelayKind kind, Value value)
{
    buffer_append_char(out, ',');
    message_pack_item(out, &relayed_part, &(Relayed){kind, value});
    buffer_append_char(out, '\n');
}

static void render_reply(const Format *format, Value value, Buffer *out)
{
    (void)format;
    write_item(out, RELAY_REPLY, value);
}

static void render_push(const Format *format, Value value, Buffer *out)
{
    (void)format;
    write_item(out, RELAY_PUSH, value);
}

static void refuse(Session *session, const Refusal *refusal)
{
    write_item(&session->output.bytes, RELAY_REFUSAL, (Value){refusal->kind, refusal});
}

static void redraw(Session *session)
{
    write_item(&session->output.bytes, RELAY_REDRAW, (Value){0});
}

static size_t mark_unsaved(Session *session, Buffer *mark)
{
    (void)session;
    buffer_append_string(mark, ",\"unsaved\":true");
    return strlen("}\n");
}

// Takes as many whole items as a report should hold, or one larger item alone.
static void take_output(Session *session, Buffer *list)
{
    Span sendable = output_sendable(&session->output);
    if (!sendable.count)
        return;
    const char *bytes = sendable.items, *end = bytes + MIN(sendable.count, REPORT_BYTES);
    while (end > bytes && end[-1] != '\n')
        end--;
    if (end == bytes)
        end = (const char *)memchr(bytes, '\n', sendable.count) + 1;
    buffer_append(list, bytes, (size_t)(end - bytes));
    output_sent(session, list->length);
    json_write_enclose(list, 0, '[', ']');
}

static void serve(Session *session)
{
    Proxy *proxy = CONTAINER_OF(session, Proxy, session);
    Cluster *cluster = cluster_of(session->sessions);
    charge_set(&proxy->charge, sizeof *proxy + output_waiting(&session->output));
    if (cluster_is_backed_up(cluster) &&
        !session->runtime->stopping) // its output waits, within its limit
        return;
    Player *player = session->player;
    Buffer output = {0}, changes = {0};
    take_output(session, &output);
    bool quiet = output_is_empty(&session->output) && !session->task;
    const Match *finished = LIST_ITEM(player->finished.last, Match, link);
    if (!quiet || (finished && finished->id == proxy->told_match))
        finished = NULL;
    if (finished)
        proxy->told_match = finished->id;
    ProxyReport report = {
        .proxy = proxy->key.id,
        .packed = buffer_string(&output),
        .place = place_view(player),
        .seat = finished ? finished->seat : 0,
        .stored = player->registration != NULL,
        .over = quiet && proxy->asked && (!player->place || session->closing),
    };
    report.game = games[report.place.game]->name;
    if (quiet) {
        counters_write_changes(&player->counters, &proxy->told, &changes);
        buffer_fini(&session->output.bytes);
        report.changes = buffer_string(&changes);
        report.answered = proxy->answering;
        report.throttle_ms = proxy->answering ? proxy->throttle_ms : 0;
        proxy->answering = 0;
    }
    if (output.length || report.answered || report.over)
        cluster_send_match(cluster, proxy->key.node, &node_message_packed_report, &report,
                           finished);
    buffer_fini(&changes);
    job_discard(session->runtime, &output);
    if (output_sendable(&session->output).count)
        session_wake(session);
    if (report.over)
        destroy(proxy);
}

// Nothing is ever read.
static const CodecKind proxy_codec = {.render_reply = render_reply,
                                      .render_push = render_push,
                                      .refuse = refuse,
                                      .mark_unsaved = mark_unsaved,
                                      .redraw = redraw,
                                      .serve = serve};

// It writes only results, which are its own, and so needs no lease.
static Player *create_player(Players *players, const ProxyIdentity *identity)
{
    Account account = {.id = identity->player, .bot = identity->bot, .lease = STORE_ANY_LEASE};
    SET_STRING(account.name, identity->name);
    Player *player = player_create(players, &account, true);
    results_take_changes(player, identity->counters, true);
    return player;
}

void proxy_keep_place(Player *player)
{
    if (!member_of(player))
        return;
    Buffer counters = {0};
    counters_write_all(&player->counters, &counters);
    Player *proxy =
        create_player(player->players, &(ProxyIdentity){.player = player->id,
                                                        .name = player_name(player),
                                                        .counters = buffer_string(&counters),
                                                        .bot = player_is_bot(player)});
    buffer_fini(&counters);
    charge_move(&proxy->charge, player->charge.quota);
    grace_allow(proxy);
    grace_begin(proxy);
    place_take(player->place, proxy);
}

static void serve_place(Sessions *sessions, const char *name, RpcCall *call)
{
    const Member *member = member_find(sessions, name);
    if (member && member->place.player->is_proxy)
        rpc_answer(call, NULL);
}

const RpcMethod rpc_place = {"place", &rpc_yes, serve_place};

static void on_identity(const Delivery *delivery, const void *message)
{
    const ProxyIdentity *identity = message;
    Sessions *sessions = delivery->sessions;
    Proxy *proxy = find_proxy(delivery, identity->proxy);
    Player *player = NULL;
    if (!proxy && (sessions->runtime->stopping || !identity->begins))
        return;
    if (!proxy) {
        proxy = memory_zeroed(sizeof *proxy);
        *proxy = (Proxy){.key = {delivery->sender, identity->proxy}, .codec = {&proxy_codec}};
        HASH_ADD(hh, sessions->services.remote->proxies, key, sizeof proxy->key, proxy);
        Peer peer = {.quota = quota_open(sessions->runtime, NULL), .is_proxy = true};
        charge_init(&proxy->charge, peer.quota, evict);
        player = create_player(sessions->players, identity);
        session_init(&proxy->session, sessions, peer, &proxy->codec, player);
    } else if (*identity->name && !proxy->session.player->registration) { // its home saves the past
        Player *guest = proxy->session.player;
        player = create_player(sessions->players, identity);
        place_catch_up(guest);
        if (guest->place)
            place_take(guest->place, player);
        session_become(&proxy->session, player);
        place_update(player);
    }
    if (player) {
        counters_fini(&proxy->told);
        counters_diff(&player->counters, &proxy->told, NULL);
    }
    Buffer *ignored = &proxy->session.player->ignored;
    ignored->length = 0;
    buffer_append(ignored, identity->ignored.items, identity->ignored.count * sizeof(int64_t));
}

static void on_request(const Delivery *delivery, const void *message)
{
    const ProxyRequest *request = message;
    Proxy *proxy = find_proxy(delivery, request->proxy);
    const Command *const *command = delivery->sessions->services.commands;
    while (*command && &(*command)->request != request->request.message)
        command++;
    if (!proxy || !*command) {
        cluster_send(cluster_of(delivery->sessions), delivery->sender, &node_message_report,
                     &(ProxyReport){.proxy = request->proxy, .over = true});
        return;
    }
    Session *session = &proxy->session;
    session_begin_request(session);
    command_execute(session, *command, request->request.object);
    session_end_request(session);
    proxy->throttle_ms = (int32_t)session->sessions->throttle_ms;
    proxy->asked = true;
    // One that answers nothing has failed if no place has come of it, and its home goes on without.
    proxy->answering = (*command)->sends || session->player->place ? request->number : 0;
    session_wake(session);
}

static void on_end(const Delivery *delivery, const void *message)
{
    const ProxyEnd *end = message;
    Proxy *proxy = find_proxy(delivery, end->proxy);
    if (!proxy)
        return;
    if (end->leaves)
        place_leave(proxy->session.player);
    if (end->may_return && proxy->session.player->place)
        grace_allow(proxy->session.player);
    destroy(proxy);
}

void proxies_forget_node(Sessions *sessions, int64_t node)
{
    Proxy *proxy, *next;
    HASH_ITER(hh, sessions->services.remote->proxies, proxy, next)
    if (proxy->key.node == node)
        destroy(proxy);
}

typedef struct {
    int64_t id;
} Ignored;

static const Message ignored_part = {PART(Ignored, FIELD(Ignored, id, AS_INT))};

const NodeMessage node_message_identity = {
    NODE_MESSAGE("identity", ProxyIdentity, FIELD(ProxyIdentity, proxy, AS_INT),
                 FIELD(ProxyIdentity, begins, AS_BOOL), FIELD(ProxyIdentity, player, AS_INT),
                 FIELD(ProxyIdentity, name, AS_STRING), FIELD(ProxyIdentity, counters, AS_STRING),
                 FIELD(ProxyIdentity, bot, AS_BOOL),
                 FIELD(ProxyIdentity, ignored, AS_LIST(ignored_part))),
    on_identity};
const NodeMessage node_message_request = {
    NODE_MESSAGE("request", ProxyRequest, FIELD(ProxyRequest, proxy, AS_INT),
                 FIELD(ProxyRequest, number, AS_INT), FIELD(ProxyRequest, request, AS_VALUE)),
    on_request};
const NodeMessage node_message_end = {NODE_MESSAGE("end", ProxyEnd, FIELD(ProxyEnd, proxy, AS_INT),
                                                   FIELD(ProxyEnd, leaves, AS_BOOL),
                                                   FIELD(ProxyEnd, may_return, AS_BOOL)),
                                      on_end};
