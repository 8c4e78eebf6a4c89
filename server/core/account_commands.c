// Registering, logging in and logging out.
#include "common/log.h"
#include "server/core/command.h"
#include "server/core/loader.h"
#include "server/core/name.h"
#include "server/core/password.h"
#include "server/core/player.h"
#include "server/core/table.h"
#include "server/core/table_view.h"
#include "server/core/task.h"
#include "server/core/token.h"

typedef struct {
    const char *name, *password;
} Credentials;

typedef struct {
    Task task;
    Name name;
    Password password;
    Account account;
    bool accepted, unclaimed;
    Loader loader;
} Entry;

typedef struct {
    const char *name;
    Span matches;
    bool left_behind;
    int32_t set_aside;
} Welcome;

#define WELCOME_FIELDS FIELD(Welcome, name, AS_STRING), FIELD(Welcome, matches, AS_VALUES)

static const Message registered = {
    MESSAGE("registered", "reply.registered", Welcome, WELCOME_FIELDS)};
static const Message logged_in = {MESSAGE("logged_in", "reply.logged_in", Welcome, WELCOME_FIELDS,
                                          FIELD(Welcome, left_behind, AS_BOOL, .optional = true),
                                          FIELD(Welcome, set_aside, AS_INT, .optional = true))};
static const Message logged_out = {EMPTY_MESSAGE("logged_out", "reply.logged_out")};
static const Message bad_credentials = {REFUSAL("bad_credentials", "error.bad_credentials")};
static const Message already_registered = {REFUSAL("already_logged_in", "error.already_logged_in")};

static void welcome(Session *session, const Message *message, bool left_behind, int32_t set_aside)
{
    const Player *player = session->player;
    size_t count = 0;
    GameScratch *views = memory_resize(NULL, player->matches.count * sizeof *views);
    Value *values = memory_resize(NULL, (player->matches.count + 1) * sizeof *values);
    LIST_EACH (&player->matches, Match, link, match) {
        values[count] = match_view(match, &views[count]);
        count++;
    }
    TableView table = {0};
    if (player->member && table_is_seated(player->member)) {
        const Room *room = player->member->room;
        table_view_init(&table, room, player->member->seat, room->match->events.length);
        values[count++] = table.moved.view;
    }
    session_reply_saved(session, player, message,
                        &(Welcome){player_name(player), {values, count}, left_behind, set_aside});
    table_view_fini(&table);
    free(values);
    free(views);
}

typedef struct {
    Job job;
    Arcade *arcade;
    int64_t account;
} Undoing;

static void undo(Job *job)
{
    const Undoing *undoing = CONTAINER_OF(job, Undoing, job);
    store_delete_account(undoing->arcade->store, undoing->account);
}

static void on_undone(Job *job)
{
    Undoing *undoing = CONTAINER_OF(job, Undoing, job);
    arcade_job_done(undoing->arcade, LANE_STORE);
    free(undoing);
}

// A sign-up whose guest went before it was answered would keep the name, but none of the stats.
static void entry_fini(Task *task)
{
    Entry *entry = (Entry *)task;
    if (entry->unclaimed) {
        Undoing undoing = {{.run = undo, .done = on_undone}, task->arcade, entry->account.id};
        arcade_submit(task->arcade, LANE_STORE, memory_copy(&undoing, sizeof undoing));
    }
    loader_fini(&entry->loader);
}

static void find_account(Task *task)
{
    Entry *entry = (Entry *)task;
    task->status = store_find_account(task->store, entry->name.key, &entry->account);
    entry->accepted = task->status == STORE_OK && token_is_shaped(entry->password.text) &&
                      store_check_token(task->store, entry->account.id,
                                        token_hash(entry->password.text).hex) == STORE_OK;
}

static void begin_entry(Session *session, const Credentials *credentials, TaskFn *on_found)
{
    Entry *entry = task_create(session, sizeof *entry, entry_fini);
    name_parse(credentials->name, &entry->name, &(Refusal){0});
    SET_STRING(entry->password.text, credentials->password);
    task_run(&entry->task, LANE_STORE, find_account, on_found);
}

static void on_created(Task *task)
{
    Entry *entry = (Entry *)task;
    if (task->status == STORE_TAKEN) {
        session_refuse_as(task->session, &refusal_name_taken, entry->name.shown);
        return;
    }
    entry->unclaimed = false;
    log_info("registered %s", entry->account.name);
    player_register(task->session->player, &entry->account);
    saver_touch(task->session->player);
    if (task->session->player->member)
        SET_STRING(task->session->player->member->name, entry->account.name);
    welcome(task->session, &registered, false, 0);
}

static void create_account(Task *task)
{
    Entry *entry = (Entry *)task;
    SET_STRING(entry->account.name, entry->name.shown);
    task->status = store_create_account(task->store, entry->name.key, &entry->account);
    entry->unclaimed = task->status == STORE_OK;
}

static void on_hashed(Task *task)
{
    if (((Entry *)task)->accepted)
        task_run(task, LANE_STORE, create_account, on_created);
    else
        task_refuse_busy(task);
}

static void hash_password(Task *task)
{
    Entry *entry = (Entry *)task;
    entry->accepted = password_hash(&entry->password, &entry->account);
}

static void on_name_checked(Task *task)
{
    if (task->status == STORE_OK)
        session_refuse_as(task->session, &refusal_name_taken, ((Entry *)task)->name.shown);
    else
        task_run(task, LANE_HASH, hash_password, on_hashed);
}

static bool check_register(const Session *session, const void *request, Refusal *refusal)
{
    Name name;
    if (session->player->registration)
        return refusal_set(refusal, &already_registered, player_name(session->player));
    if (session->arcade->saver.failing)
        return refusal_set(refusal, &refusal_store_failed, "");
    return name_parse(((const Credentials *)request)->name, &name, refusal) &&
           (!name_is_reserved(&name) || refusal_set(refusal, &refusal_name_taken, name.shown));
}

static void run_register(Session *session, const void *request)
{
    begin_entry(session, request, on_name_checked);
}

// Where it is not known which match the player was in, none is current, rather than a wrong one.
static Match *match_to_resume(const Player *player)
{
    if (player->member && table_is_seated(player->member))
        return player->member->room->match;
    LIST_EACH (&player->matches, Match, link, match)
        if (match->id == player->current || player->matches.count == 1)
            return match;
    return NULL;
}

static void enter_as(Session *session, Player *player, int32_t set_aside)
{
    const Player *guest = session->player;
    bool left_behind = !guest->registration && (guest->matches.count || guest->finished.count);
    log_info("logged in %s", player_name(player));
    session_become(session, player);
    session->match = match_to_resume(player);
    if (player->member && table_is_seated(player->member))
        room_announce(player->member->room, "back", player->member->name, session);
    welcome(session, &logged_in, left_behind, set_aside);
    session_redraw(session);
}

static void on_loaded(Task *task)
{
    Entry *entry = (Entry *)task;
    if (task->status == STORE_OK)
        enter_as(task->session, loader_install(&entry->loader, task->arcade, &entry->account),
                 (int32_t)BUFFER_COUNT(&entry->loader.unreadable, int64_t));
    else
        session_refuse_as(task->session, &bad_credentials, "");
}

// The password may have changed while it was being checked.
static void load_player(Task *task)
{
    Entry *entry = (Entry *)task;
    Account checked = entry->account;
    task->status = loader_read(&entry->loader, task->store, &entry->account);
    if (task->status == STORE_OK &&
        strcmp(checked.password_hash, entry->account.password_hash) != 0)
        task->status = STORE_NOT_FOUND;
}

static void on_verified(Task *task)
{
    if (((Entry *)task)->accepted)
        task_run(task, LANE_STORE, load_player, on_loaded);
    else
        session_refuse_as(task->session, &bad_credentials, "");
}

static void verify_password(Task *task)
{
    Entry *entry = (Entry *)task;
    entry->accepted = password_matches(&entry->password, &entry->account);
}

// Names are public, so answering an unknown one sooner gives nothing away.
static void on_account_found(Task *task)
{
    if (((Entry *)task)->accepted)
        on_verified(task);
    else if (task->status == STORE_OK)
        task_run(task, LANE_HASH, verify_password, on_verified);
    else
        session_refuse_as(task->session, &bad_credentials, "");
}

static bool check_login(const Session *session, const void *request, Refusal *refusal)
{
    (void)session;
    return name_parse(((const Credentials *)request)->name, &(Name){0}, refusal) ||
           refusal_set(refusal, &bad_credentials, "");
}

static void run_login(Session *session, const void *request)
{
    begin_entry(session, request, on_account_found);
}

static void run_logout(Session *session, const void *request)
{
    (void)request;
    session_reply_saved(session, session->player, &logged_out, NULL);
    session_become(session, player_create(session->arcade));
}

#define PASSWORD_FIELD(...)                                                                     \
    FIELD(Credentials, password, AS_STRING, .secret = true, .rest = true, .max = PASSWORD_MOST, \
          __VA_ARGS__)

const Command command_register = {
    .request = REQUEST("register", Credentials, FIELD(Credentials, name, AS_STRING),
                       PASSWORD_FIELD(.min = PASSWORD_FEWEST, .confirmed = true)),
    .topic = TOPIC_ACCOUNT,
    .check = check_register,
    .run = run_register,
    .sends = MESSAGES(&registered, &already_registered, &refusal_bad_name, &refusal_name_taken),
};

const Command command_login = {
    .request = REQUEST("login", Credentials, FIELD(Credentials, name, AS_STRING),
                       PASSWORD_FIELD(.min = 0)),
    .topic = TOPIC_ACCOUNT,
    .check = check_login,
    .run = run_login,
    .sends = MESSAGES(&logged_in, &bad_credentials),
};

const Command command_logout = {
    .request = EMPTY_REQUEST("logout"),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .run = run_logout,
    .sends = MESSAGES(&logged_out),
};
