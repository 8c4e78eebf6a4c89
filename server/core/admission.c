#include "server/core/admission.h"

#include <stdio.h>

#include "common/unicode.h"
#include "server/core/away.h"
#include "server/core/entrance.h"
#include "server/core/guard.h"
#include "server/core/letters.h"
#include "server/core/linger.h"
#include "server/core/player.h"
#include "server/core/sanctions.h"
#include "server/core/stand_in.h"

enum { PATIENCE_MS = 8000, ASK_AGAIN_MS = 10 };

typedef struct {
    int64_t account, tenure;
} Taken;

// Afterwards the player stays in memory only until the store has all of it.
static void evict(Player *player)
{
    Session *session = player->session;
    stand_in_relieve(player);
    if (session) {
        session_dismiss(session, &push_replaced); // first, so that no errand is run again here
        away_end(session, (Departure){.lingers = true});
        session_leave(session);
    } else {
        linger_forbid(player);
        player_release(player);
    }
}

void admission_lose(Player *player)
{
    player_disown(player);
    evict(player);
}

// The one that asks waits until we have saved, so that a result shown as unsaved is not lost.
static void answer_release(Arcade *arcade, const char *subject, Asker *asker)
{
    static const Message released = {EMPTY_MESSAGE(NULL, NULL)};
    int64_t id = strtoll(subject, NULL, 10);
    Player *player = player_find(arcade, id);
    if (player) {
        saver_await(player);
        evict(player);
    }
    if (!player_find(arcade, id))
        inquiry_answer(asker, &released, NULL);
}

const Matter matter_release = {"release", answer_release};

// It may have logged in here again between its release and the other's claim.
static void on_taken(const Delivery *delivery, const void *letter)
{
    const Taken *taken = letter;
    Player *player = player_find(delivery->arcade, taken->account);
    if (player && player->registration->tenure < taken->tenure)
        admission_lose(player);
}

const LetterKind letter_taken = {
    LETTER("taken", Taken, FIELD(Taken, account, AS_INT), FIELD(Taken, tenure, AS_INT)), on_taken};

static void load(Task *task)
{
    Admission *admission = (Admission *)task;
    Account *account = &admission->account;
    Secrets checked = account->secrets;
    task->status = store_read_account(task->store, account->id, account);
    if (task->status == STORE_OK &&
        (strcmp(checked.password_hash, account->secrets.password_hash) != 0 ||
         strcmp(checked.key_hash, account->secrets.key_hash) != 0))
        task->status = STORE_NOT_FOUND;
    if (task->status == STORE_OK)
        task->status = store_claim_account(task->store, account, admission->released);
    Loader *loader = &admission->loader;
    if (task->status != STORE_OK || account->tenure != admission->loaded_tenure)
        loader_fini(loader); // another node has had the player between two steps
    admission->loaded_tenure = account->tenure;
    while (task->status == STORE_OK && !loader->complete) {
        task->status = loader_step(loader, task->store, account->id);
        if (admission->in_memory || !job_has_time(&task->job))
            break;
    }
}

static void on_loaded(Task *task);

static void load_again(Task *task)
{
    Admission *admission = (Admission *)task;
    admission->in_memory = player_find(task->arcade, admission->id) != NULL;
    task_run(task, LANE_STORE, load, on_loaded);
}

static void on_holder_asked(Task *task)
{
    Admission *admission = (Admission *)task;
    if (admission->inquiry.answers.length) {
        admission->released = admission->account.tenure;
        load_again(task);
    } else if (task->arcade->deadlines.now < admission->give_up_at) {
        inquiry_pause(&admission->inquiry, ASK_AGAIN_MS, load_again);
    } else {
        session_refuse_as(task->session, &refusal_store_failed, "");
    }
}

static void admit(Admission *admission, Session *session)
{
    Arcade *arcade = session->arcade;
    const Account *account = &admission->account;
    Player *stale = player_find(arcade, account->id);
    if (stale && stale->registration->tenure < account->tenure)
        admission_lose(stale);
    if (session->closing) // it was that very player's
        return;
    LIST_EACH (&arcade->admissions, Admission, link, other)
        other->overtaken |= other->id == account->id;
    if (admission->released != STORE_ANY_TENURE)
        cluster_spread(arcade, &letter_taken, &(Taken){account->id, account->tenure});
    session_log(session, "logged_in", account->name, "logged in");
    entrance_enter(session, loader_install(&admission->loader, arcade, account),
                   admission->loader.set_aside);
    guard_note_proof(session, session->player->registration->key);
    session->plays_only = admission->plays_only;
    session->by_token = admission->by_token;
    if (admission->lingers)
        linger_allow(session->player);
}

// On false the request has been refused.
static bool check_unbanned(Admission *admission)
{
    Task *task = &admission->inquiry.task;
    Refusal refusal;
    char *key = unicode_fold(admission->account.name);
    bool allowed =
        sanctions_allow(task->arcade, sanctions_find(task->arcade, SANCTION_BAN, key), &refusal);
    free(key);
    if (!allowed)
        session_refuse(task->session, &refusal);
    return allowed;
}

static void on_step_loaded(Admission *admission)
{
    Task *task = &admission->inquiry.task;
    const Player *present = player_find(task->arcade, admission->id);
    if (!check_unbanned(admission))
        return;
    if (admission->overtaken) { // what has been read may be out of date
        admission->overtaken = false;
        loader_fini(&admission->loader);
        load_again(task);
    } else if (present && present->registration->tenure >= admission->account.tenure) {
        admit(admission, task->session);
    } else if (task_claim_memory(task, admission->loader.bytes, 0)) {
        if (!admission->loader.complete) {
            admission->in_memory = false;
            task_run(task, LANE_STORE, load, on_loaded);
            return;
        }
        charge_set(&task->charge, task->size); // the player has it from now on
        admit(admission, task->session);
    }
}

static void on_loaded(Task *task)
{
    Admission *admission = (Admission *)task;
    char id[24];
    snprintf(id, sizeof id, "%lld", (long long)admission->account.id);
    if (task->status == STORE_OK)
        on_step_loaded(admission);
    else if (task->status == STORE_TAKEN)
        inquiry_run(&admission->inquiry, admission->account.node, &matter_release, id,
                    on_holder_asked);
    else
        session_refuse_as(task->session, admission->stale, "");
}

void admission_run(Admission *admission)
{
    Task *task = &admission->inquiry.task;
    admission->id = admission->account.id;
    list_append(&task->arcade->admissions, &admission->link);
    admission->released = STORE_ANY_TENURE;
    admission->give_up_at = task->arcade->deadlines.now + PATIENCE_MS;
    if (check_unbanned(admission))
        load_again(task);
}

void admission_fini(Task *task)
{
    list_exclude(&task->arcade->admissions, &((Admission *)task)->link);
    loader_fini(&((Admission *)task)->loader);
    inquiry_fini(task);
}
