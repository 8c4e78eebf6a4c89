// Listing and revoking tokens. Making one takes the password: see owner_commands.c.
#include "server/commands/account/account.h"
#include "server/session/task.h"

typedef struct {
    int64_t number;
} RevokeRequest;

typedef struct {
    Task task;
    int64_t player, revoked;

    Span tokens;
} TokenListTask;

static const Message token_part = {
    PART(StoredToken, FIELD(StoredToken, number, AS_INT), FIELD(StoredToken, made_at, AS_INT))};
static const Message token_list = {MESSAGE("tokens", "reply.tokens", TokenListTask,
                                           FIELD(TokenListTask, tokens, AS_LIST(token_part)))};
static const Message no_token = {REFUSAL("no_token", "error.no_token")};

static void revoke_and_list(Task *task)
{
    TokenListTask *listing = (TokenListTask *)task;
    if (listing->revoked)
        task->status = store_revoke_token(task->store, listing->player, listing->revoked);
    if (task->status == STORE_OK)
        task->status = store_read_tokens(task->store, listing->player, &task->rows);
}

static void on_listed(Task *task)
{
    TokenListTask *listing = (TokenListTask *)task;
    listing->tokens = BUFFER_SPAN(&task->rows, StoredToken);
    if (task->status == STORE_OK)
        session_reply(task->session, &token_list, listing);
    else
        session_refuse_as(task->session, &no_token, "");
}

static void run_revoke(Session *session, const void *request)
{
    TokenListTask *listing = task_create(session, sizeof *listing, NULL);
    listing->player = session->player->id;
    listing->revoked = ((const RevokeRequest *)request)->number;
    task_run(&listing->task, LANE_STORE, revoke_and_list, on_listed);
}

static void run_tokens(Session *session, const void *request)
{
    (void)request;
    run_revoke(session, &(RevokeRequest){0});
}

const Command command_tokens = {.request = EMPTY_REQUEST("tokens"),
                                .topic = TOPIC_ACCOUNT,
                                .needs_account = true,
                                .needs_password = true,
                                .run = run_tokens,
                                .sends = MESSAGES(&token_list)};
const Command command_revoke = {
    .request =
        REQUEST("revoke", RevokeRequest, FIELD(RevokeRequest, number, AS_INT_IN(1, INT32_MAX))),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .needs_password = true,
    .run = run_revoke,
    .sends = MESSAGES(&token_list, &no_token)};
