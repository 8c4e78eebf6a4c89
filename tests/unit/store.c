#include "server/store/store.h"

#include "server/store/sql.h"
#include "tests/support/test.h"

static void close_store(void *store)
{
    store_close(store);
}

static Store *open_store(void)
{
    Buffer error = {0};
    Store *store = store_open(test_path("store.db"), &error);
    ck_assert_msg(store, "%s", buffer_string(&error));
    test_defer(close_store, store);
    return store;
}

static void list_counter(void *context, const char *name, int64_t value)
{
    buffer_printf(context, "%s=%d ", name, (int)value);
}

static const char *counters(Store *store, int64_t player)
{
    Buffer list = {0};
    ck_assert_int_eq(store_read_counters(store, player, list_counter, &list), STORE_OK);
    return test_keep(buffer_string(&list));
}

static void apply(Store *store, int64_t number, int64_t player, int64_t value)
{
    CounterChange changes[] = {{"a", STORE_ADD, value},
                               {"b", STORE_KEEP_MAX, value},
                               {"c", STORE_KEEP_MIN, value},
                               {"d", STORE_SET, value}};
    if (store_batch_begin(store, number) && (store_batch_player(store, player, 0, 0) == STORE_OK))
        for (size_t i = 0; i < COUNT_OF(changes); i++)
            store_batch_counter(store, &changes[i]);
    ck_assert_int_eq(store_batch_end(store), STORE_OK);
}

TEST(counters_merge_and_a_repeated_batch_counts_once)
{
    Store *store = open_store();
    Account account = {.name = "Ann", .secrets.password_hash = "x"};
    ck_assert_int_eq(store_create_account(store, "ann", &account), STORE_OK);
    apply(store, 1, account.id, 9);
    apply(store, 2, account.id, 2);
    apply(store, 2, account.id, 2);
    apply(store, 3, account.id, 5);
    ck_assert_str_eq(counters(store, account.id), "a=16 b=9 c=2 d=5 ");
}

TEST(a_name_is_taken_once_and_stays_text)
{
    Store *store = open_store();
    Account account = {.name = "x'); DROP TABLE players;--", .secrets.password_hash = "hash"},
            found;
    ck_assert_int_eq(store_create_account(store, account.name, &account), STORE_OK);
    ck_assert_int_eq(store_create_account(store, account.name, &(Account){.name = "other"}),
                     STORE_TAKEN);
    ck_assert_int_eq(store_find_account(store, account.name, &found), STORE_OK);
    ck_assert_str_eq(found.name, account.name);
    ck_assert_int_eq(store_find_account(store, "%", &found), STORE_NOT_FOUND);
}

static bool migrate(const char *const *steps, int count, int64_t *total)
{
    Sql *sql = sql_open(test_path("store.db"), &(Buffer){0});
    bool migrated = sql_migrate(sql, steps, count);
    sql_run(sql, "SELECT sum(n) FROM t", NULL, 0);
    *total = sql_next_row(sql) ? sql_int(sql, 0) : -1;
    sql_close(sql);
    return migrated;
}

TEST(each_migration_runs_once_and_a_failed_one_leaves_no_trace)
{
    const char *steps[] = {"CREATE TABLE t (n); INSERT INTO t VALUES (1)",
                           "UPDATE t SET n = n + 10", "UPDATE t SET n = 0; SELECT nonsense"};
    int64_t total;
    ck_assert(migrate(steps, 1, &total) && total == 1);
    ck_assert(!migrate(steps, 3, &total) && total == 1);
    ck_assert(migrate(steps, 2, &total) && total == 11);
    ck_assert(migrate(steps, 2, &total) && total == 11);
    ck_assert(!migrate(steps, 1, &total) && total == 11);
}
