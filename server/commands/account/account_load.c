#include "server/commands/account/account_load.h"

#include <stdio.h>

#include "common/unicode.h"
#include "server/commands/account/login_reply.h"
#include "server/remote/remote_home.h"
#include "server/remote/remote_proxy.h"
#include "server/session/abuse_limits.h"
#include "server/session/sanctions.h"

enum { TIMEOUT_MS = 8000, ASK_AGAIN_MS = 10 };

typedef struct {
    int64_t account, lease;
} Taken;

// Afterwards the player stays in memory only until the store has all of it.
static void evict(Player *player)
{
    Session *session = player->session;
    proxy_keep_place(player);
    player->awaited_results = 0; // they will be counted in the store
    if (session) {
        session_dismiss(session, &push_replaced); // first, so that no request is run again here
        remote_suspend(player);
        session_leave(session);
    } else {
        grace_forbid(player);
        player_release(player);
    }
}

void account_load_lose(Player *player)
{
    player_unlist(player);
    evict(player);
}

// The one that asks waits until we have saved, so that a result shown as unsaved is not lost.
static void serve_release(Sessions *sessions, const char *subject, RpcCall *call)
{
    int64_t id = strtoll(subject, NULL, 10);
    Player *player = player_find_account(sessions->players, id);
    if (player) {
        saver_await(player);
        evict(player);
    }
    if (!player_find_account(sessions->players, id))
        rpc_answer(call, NULL);
}

const RpcMethod rpc_release = {"release", &rpc_yes, serve_release};

// It may have logged in here again between its release and the other's claim.
static void on_taken(const Delivery *delivery, const void *message)
{
    const Taken *taken = message;
    Player *player = player_find_account(delivery->sessions->players, taken->account);
    if (player && player->registration->lease < taken->lease)
        account_load_lose(player);
}

const NodeMessage node_message_taken = {
    NODE_MESSAGE("taken", Taken, FIELD(Taken, account, AS_INT), FIELD(Taken, lease, AS_INT)),
    on_taken};

typedef struct {
    int64_t id;
} AccountId;

typedef struct {
    Span ids;
} Written;

// What a login has read of it so far may be out of date.
static void overtake_loads(Players *players, int64_t id)
{
    LIST_EACH (&players->loading, AccountLoad, link, load)
        load->overtaken |= load->id == id;
}

static void on_written(const Delivery *delivery, const void *message)
{
    Span ids = ((const Written *)message)->ids;
    Players *players = delivery->sessions->players;
    for (const int64_t *id = ids.items; ids.count--; id++) {
        overtake_loads(players, *id);
        Player *player = player_find_account(players, *id);
        if (player && delivery->sender != NODE_HERE) // the saver sees to its own
            saver_refresh(player);
    }
}

static const Message id_part = {PART(AccountId, FIELD(AccountId, id, AS_INT))};
const NodeMessage node_message_written = {
    NODE_MESSAGE("written", Written, FIELD(Written, ids, AS_LIST(id_part))), on_written};

void account_load_tell_written(Sessions *sessions, Span ids)
{
    cluster_send_to_all(cluster_of(sessions), &node_message_written, &(Written){ids});
}

static void read_step(Task *task)
{
    AccountLoad *load = (AccountLoad *)task;
    Account *account = &load->account;
    Secrets checked = account->secrets;
    task->status = store_read_account(task->store, account->id, account);
    if (task->status == STORE_OK &&
        (strcmp(checked.password_hash, account->secrets.password_hash) != 0 ||
         strcmp(checked.key_hash, account->secrets.key_hash) != 0))
        task->status = STORE_NOT_FOUND;
    if (task->status == STORE_OK && load->needs_lease)
        task->status = store_claim_account(task->store, account, load->released);
    Loader *loader = &load->loader;
    if (task->status != STORE_OK || account->lease != load->loaded_lease)
        loader_fini(loader); // another node has had the player between two steps
    load->loaded_lease = account->lease;
    while (task->status == STORE_OK && !loader->complete) {
        task->status = loader_step(loader, task->store, task->job.content, account->id);
        if (load->in_memory || !job_has_time(&task->job))
            break;
    }
}

static void on_loaded(Task *task);

static void load_again(Task *task)
{
    AccountLoad *load = (AccountLoad *)task;
    load->in_memory = player_find_account(task->sessions->players, load->id) != NULL;
    task_run(task, LANE_STORE, read_step, on_loaded);
}

static void on_holder_asked(Task *task)
{
    AccountLoad *load = (AccountLoad *)task;
    if (load->rpc.answers.length) {
        load->released = load->account.lease;
        load_again(task);
    } else if (task->runtime->deadlines.now < load->give_up_at) {
        rpc_pause(&load->rpc, ASK_AGAIN_MS, load_again);
    } else {
        session_refuse_as(task->session, &refusal_store_failed, "");
    }
}

static void admit(AccountLoad *load, Session *session)
{
    Sessions *sessions = session->sessions;
    const Account *account = &load->account;
    Player *stale = player_find_account(sessions->players, account->id);
    if (stale && stale->registration->lease < account->lease)
        account_load_lose(stale);
    if (session->closing) // it was that very player's
        return;
    overtake_loads(sessions->players, account->id);
    if (load->released != STORE_ANY_LEASE)
        cluster_send_if_fresh(cluster_of(sessions), &node_message_taken,
                              &(Taken){account->id, account->lease});
    session_log(session, "logged_in", account->name, "logged in");
    login_enter(session, loader_install(&load->loader, sessions->players, account),
                load->loader.set_aside);
    abuse_note_proof(session, session->player->registration->key);
    session->plays_only = load->plays_only;
    session->by_token = load->by_token;
    if (load->has_ticket)
        grace_allow(session->player);
}

// A ban or a match can begin at any step. On false the request has been refused.
static bool check_allowed(AccountLoad *load)
{
    Task *task = &load->rpc.task;
    Refusal refusal;
    char *key = unicode_fold(load->account.name);
    bool allowed = sanctions_allow(task->sessions,
                                   sanctions_find(task->sessions, SANCTION_BAN, key), &refusal) &&
                   login_check_unseated(task->session, load->id, &refusal);
    free(key);
    if (!allowed)
        session_refuse(task->session, &refusal);
    return allowed;
}

static void on_step_loaded(AccountLoad *load)
{
    Task *task = &load->rpc.task;
    const Player *present = player_find_account(task->sessions->players, load->id);
    if (!check_allowed(load))
        return;
    if (load->overtaken) { // what has been read may be out of date
        load->overtaken = false;
        loader_fini(&load->loader);
        load_again(task);
    } else if (present && present->registration->lease >= load->account.lease) {
        admit(load, task->session);
    } else if (task_claim_memory(task, load->loader.bytes, 0)) {
        if (!load->loader.complete) {
            load->in_memory = false;
            task_run(task, LANE_STORE, read_step, on_loaded);
            return;
        }
        charge_set(&task->charge, task->size); // the player has it from now on
        admit(load, task->session);
    }
}

static void on_loaded(Task *task)
{
    AccountLoad *load = (AccountLoad *)task;
    char id[24];
    snprintf(id, sizeof id, "%lld", (long long)load->account.id);
    if (task->status == STORE_OK)
        on_step_loaded(load);
    else if (task->status == STORE_TAKEN)
        rpc_run(&load->rpc, load->account.node, &rpc_release, id, on_holder_asked);
    else
        session_refuse_as(task->session, load->stale, "");
}

void account_load_run(AccountLoad *load)
{
    Task *task = &load->rpc.task;
    load->id = load->account.id;
    list_append(&task->sessions->players->loading, &load->link);
    load->released = STORE_ANY_LEASE;
    load->needs_lease = cluster_slot(cluster_of(task->sessions)) >= 0;
    load->give_up_at = task->runtime->deadlines.now + TIMEOUT_MS;
    if (check_allowed(load))
        load_again(task);
}

void account_load_fini(Task *task)
{
    list_exclude(&task->sessions->players->loading, &((AccountLoad *)task)->link);
    loader_fini(&((AccountLoad *)task)->loader);
    rpc_fini(task);
}
