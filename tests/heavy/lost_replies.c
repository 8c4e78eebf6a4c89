// A connection to PostgreSQL ends, or hangs, at the worst moment.
#include <signal.h>

#include "server/store/sql.h"
#include "tests/support/client.h"
#include "tests/support/database.h"

#define COMMITTING "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"

// While it waits for a standby that does not exist, a commit is on disk but not answered.
static void await_standby(const Database *database, const char *name)
{
    database_query(database, FORMAT("ALTER SYSTEM SET synchronous_standby_names = '%s'", name));
    database_query(database, "SELECT pg_reload_conf()");
    AWAIT(strcmp(database_query(database, "SHOW synchronous_standby_names"),
                 FORMAT("%s\n", name)) == 0);
    database_query(database, "CHECKPOINT"); // whose process is the one that puts it in force
}

// Unless the database `stays`, it is away until the request has been answered.
static const cJSON *ask_and_lose_the_commits_reply(Database *database, Client *bot,
                                                   const char *request, bool stays)
{
    await_standby(database, "nobody");
    bot_send(bot, "%s", request);
    AWAIT(*database_query(database, "SELECT pid " COMMITTING));
    if (stays) {
        database_query(database, "SELECT pg_terminate_backend(pid) " COMMITTING);
        await_standby(database, "");
        return bot_reply(bot);
    }
    database_stop(database, SIGQUIT);
    const cJSON *reply = bot_reply(bot);
    database_restart(database);
    await_standby(database, "");
    return reply;
}

LOCAL_TEST_EACH(a_key_whose_commit_goes_unanswered_is_shown_and_works, 2)
{
    Database *database = database_start();
    Server *node = database_node(database, NULL);
    Client *ann = bot_register(node, "ann");
    const cJSON *reply = ask_and_lose_the_commits_reply(
        database, ann, "{'op':'key','password':'" PASSWORD "'}", !round);
    ASSERT_JSON(reply, "unconfirmed", round ? "true" : "(missing)");
    Client *later = bot_connect(node);
    AWAIT(json_bool(
        ASK(later, "{'op':'login','name':'ann','password':'%s'}", json_text(reply, "key")), "ok"));
}

LOCAL_TEST_EACH(a_sign_up_whose_commit_goes_unanswered_keeps_its_name_and_stats, 2)
{
    const char *request = "{'op':'register','name':'ann','password':'" PASSWORD "'}";
    Database *database = database_start();
    Server *node = database_node(database, NULL);
    Client *ann = bot_connect(node);
    OK(ann, "{'op':'new','game':'rogue'}");
    OK(ann, "{'op':'top'}"); // so the start's own writes are done
    const cJSON *reply = ask_and_lose_the_commits_reply(database, ann, request, !round);
    ASSERT_JSON(reply, "ok", round ? "false" : "true");
    while (!json_bool(reply, "ok")) {
        ASSERT_REFUSED(reply, "store_failed");
        reply = ASK(ann, "%s", request);
    }
    ASSERT_JSON(OK(bot_login(node, "ann"), "{'op':'stats'}"), "stats.rogue.runs", "1");
}

LOCAL_TEST(a_token_whose_commit_goes_unanswered_is_made_once)
{
    Database *database = database_start();
    Client *ann = bot_register(database_node(database, NULL), "ann");
    const cJSON *reply = ask_and_lose_the_commits_reply(
        database, ann, "{'op':'token','password':'" PASSWORD "'}", true);
    ck_assert_str_eq(database_query(database, "SELECT number FROM tokens"),
                     FORMAT("%ld\n", json_int(reply, "number")));
}

LOCAL_TEST(a_connection_that_hangs_in_mid_pipeline_does_not_keep_the_others_from_writing)
{
    Database *database = database_start();
    Client *ann = bot_register(database_node(database, NULL), "ann");
    Sql *hung = sql_open(database->url, &(Buffer){0});
    const char *enough_to_be_sent = FORMAT("%0*d", 100000, 0);
    sql_begin(hung);
    SQL_RUN(hung, "SELECT length($1)", SQL_TEXT(enough_to_be_sent));
    AWAIT(*database_query(database, "SELECT pid FROM pg_locks WHERE locktype = 'advisory'"));
    OK(ann, "{'op':'new','game':'rogue'}");
    ASSERT_JSON(OK(ann, "{'op':'resign'}"), "saved", "false");
    AWAIT(*database_query(database, "SELECT id FROM finished_matches"));
    ck_assert_str_eq(
        database_query(database,
                       "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'oraksil'"),
        "2\n");
    ck_assert(!sql_end(hung));
    sql_close(hung);
}
