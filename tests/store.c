// The store's contract. The unit suite runs it on SQLite, and the heavy one on PostgreSQL.
#include "server/store/store.h"

#include "server/store/internal.h"
#include "tests/support/database.h"

static const char *location(void)
{
    static const char *made;
    return made ? made : (made = ON_POSTGRES ? database_start()->url : test_path("store.db"));
}

static void close_store(void *store)
{
    store_close(store);
}

static Store *open_store(void)
{
    Buffer error = {0};
    Store *store = store_open(location(), &error);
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
    if (store_batch_begin(store, number) && store_batch_player(store, player, 0, 0) == STORE_OK)
        for (size_t i = 0; i < COUNT_OF(changes); i++)
            store_batch_counter(store, &changes[i]);
    ck_assert_int_eq(store_batch_end(store), STORE_OK);
}

TEST(counters_merge_and_a_repeated_batch_counts_once)
{
    Store *store = open_store();
    Account account = {.id = INT64_C(1) << 59, .name = "Ann", .secrets.password_hash = "x"};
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
    Account account = {.id = 1,
                       .name = "x'); DROP TABLE players;--",
                       .secrets.password_hash = "hash"},
            found;
    ck_assert_int_eq(store_create_account(store, account.name, &account), STORE_OK);
    ck_assert_int_eq(
        store_create_account(store, account.name, &(Account){.id = 2, .name = "other"}),
        STORE_TAKEN);
    ck_assert_int_eq(store_find_account(store, account.name, &found), STORE_OK);
    ck_assert_str_eq(found.name, account.name);
    ck_assert_int_eq(store_find_account(store, "%", &found), STORE_NOT_FOUND);
}

static int64_t create(Store *store, const char *name)
{
    static int64_t last_id;
    Account account = {.id = ++last_id};
    SET_STRING(account.name, name);
    ck_assert_int_eq(store_create_account(store, name, &account), STORE_OK);
    return account.id;
}

static int64_t last_open;

static void list_open(void *context, int64_t match, bool is_part, const char *text)
{
    last_open = match;
    buffer_printf(context, "%d%s%s ", (int)(match >> 40), is_part ? "+" : "=", text);
}

static void keep_finished(void *context, const FinishedMatch *match)
{
    *BUFFER_PUSH(context, FinishedMatch) = *match;
}

static void list_record(void *context, const FinishedMatch *match)
{
    buffer_append_string(context, match->record);
}

static const char *matches(Store *store, int64_t player)
{
    Buffer list = {0};
    Buffer history = {0};
    StoreStatus status;
    last_open = 0;
    while ((status = store_read_open_match(store, player, last_open, list_open, &list)) == STORE_OK)
        continue;
    ck_assert_int_eq(status, STORE_NOT_FOUND);
    ck_assert_int_eq(store_read_history(store, player, keep_finished, &history), STORE_OK);
    BUFFER_EACH (&history, FinishedMatch, match) {
        buffer_printf(&list, "%d/%d:", (int)match->match, match->seat);
        REQUIRE(store_read_finished(store, match->match, list_record, &list) != STORE_FAILED);
        buffer_append_char(&list, ' ');
    }
    buffer_fini(&history);
    return test_keep(buffer_string(&list));
}

TEST(a_whole_batch_applied_twice_leaves_what_it_left_once)
{
    Store *store = open_store();
    int64_t ann = create(store, "ann");
    for (int time = 0; time < 2; time++) {
        if (store_batch_begin(store, 1) && store_batch_player(store, ann, 0, 1) == STORE_OK) {
            store_batch_open_match(store, INT64_C(9) << 40, "old", 0, "한");
            store_batch_open_match(store, INT64_C(9) << 40, "new", 2, "\\u0000'");
            store_batch_finished(store, &(FinishedMatch){7, 1, "g", "duel", "won", .record = "r"});
            store_batch_score(store, "board", 5);
            store_batch_daily(store, &(DailyAttempt){1, "g", 1, true, true, 3});
            store_batch_preferences(store, &(Preferences){"ko", CHOICE_OFF, CHOICE_ON});
        }
        ck_assert_int_eq(store_batch_end(store), STORE_OK);
    }
    ck_assert_str_eq(matches(store, ann), "9=new 9+한 9+\\u0000' 7/1:r ");
    Board board;
    Account account;
    Buffer daily = {0};
    ck_assert(store_read_board(store, &(BoardQuery){"board", false, 0, 3, ann}, &board) ==
                  STORE_OK &&
              board.players == 1);
    ck_assert_int_eq(store_read_daily(store, 1, "g", false, &daily), STORE_OK);
    ck_assert_int_eq(((DailyResult *)test_keep(daily.data))->players, 1);
    ck_assert(store_read_account(store, ann, &account) == STORE_OK &&
              account.preferences.plain == CHOICE_ON);
    ck_assert_int_eq(store_set_aside(store, INT64_C(9) << 40), STORE_OK);
    ck_assert_str_eq(matches(store, ann), "7/1:r ");
}

TEST(history_is_cut_to_its_newest_and_goes_with_the_account)
{
    Store *store = open_store();
    int64_t ann = create(store, "ann");
    for (int batch = 0; batch < 3; batch++) {
        ck_assert(store_batch_begin(store, batch + 1) &&
                  store_batch_player(store, ann, 0, 150) == STORE_OK);
        for (int i = 1; i <= 150; i++)
            store_batch_finished(store,
                                 &(FinishedMatch){batch * 150 + i, 0, "g", "", "", .record = "r"});
        ck_assert_int_eq(store_batch_end(store), STORE_OK);
    }
    const char *kept = matches(store, ann);
    ck_assert(test_count(kept, " ") == STORE_HISTORY_KEPT && strstr(kept, "450/0") == kept);
    ck_assert(store_batch_begin(store, 4) && store_batch_player(store, ann, 1, 0) == STORE_TAKEN);
    store_batch_end(store);
    ck_assert_int_eq(store_delete_account(store, ann), STORE_OK);
    ck_assert_str_eq(matches(store, ann), "");
    create(store, "ann");
}

TEST(ranks_count_ties_and_a_first_token_moves_a_player_among_the_bots)
{
    static const int scores[] = {7, 9, 7, 1};
    Store *store = open_store();
    for (int i = 0; i < 4; i++)
        create(store, FORMAT("p%c", 'a' + i));
    ck_assert(store_batch_begin(store, 1));
    for (int i = 0; i < 4 && store_batch_player(store, i + 1, 0, 0) == STORE_OK; i++) {
        store_batch_score(store, "board", 100);
        store_batch_score(store, "board", scores[i]);
    }
    ck_assert_int_eq(store_batch_end(store), STORE_OK);
    Board board;
    store_read_board(store, &(BoardQuery){"board", false, 0, 3, 4}, &board);
    ck_assert(board.own.rank == 4 && board.count == 3 && board.best[2].rank == 2);
    StoredToken token = {0};
    ck_assert_int_eq(store_add_token(store, 2, "hash", 1, &token), STORE_OK);
    ck_assert_int_eq(store_add_token(store, 2, "more", 1, &(StoredToken){0}), STORE_TAKEN);
    store_read_board(store, &(BoardQuery){"board", true, 0, 3, 2}, &board);
    ck_assert(board.players == 1 && strcmp(board.best[0].name, "pb") == 0);
    ck_assert_int_eq(store_check_token(store, 2, "hash"), STORE_OK);
    ck_assert_int_eq(store_revoke_token(store, 2, token.number), STORE_OK);
    ck_assert_int_eq(store_check_token(store, 2, "hash"), STORE_NOT_FOUND);
}

TEST(secrets_change_only_from_what_they_were_and_sanctions_end)
{
    Store *store = open_store();
    Account account = {create(store, "ann"), .secrets.key_hash = "new"};
    ck_assert_int_eq(store_set_secrets(store, &account, &(Secrets){""}), STORE_OK);
    ck_assert_int_eq(store_set_secrets(store, &account, &(Secrets){""}), STORE_OK); // a repeat
    ck_assert_int_eq(
        store_set_secrets(store, &(Account){account.id, .secrets = {"other"}}, &(Secrets){""}),
        STORE_NOT_FOUND);
    Buffer standing = {0};
    store_impose(store, &(Sanction){"ban", "ann", 0});
    store_impose(store, &(Sanction){"ban", "ann", 50});
    store_impose(store, &(Sanction){"mute", "ann", 0});
    ck_assert_int_eq(store_read_sanctions(store, 50, &standing), STORE_OK);
    ck_assert(BUFFER_COUNT(&standing, Sanction) == 1 &&
              store_lift(store, test_keep(standing.data)) == STORE_OK);
}

static bool migrate(const char *const *steps, int count, int64_t *total)
{
    Sql *sql = sql_open(location(), &(Buffer){0});
    bool migrated = sql_migrate(sql, steps, count);
    sql_run(sql, "SELECT sum(n) FROM t", NULL, 0);
    *total = sql_next_row(sql) ? sql_int(sql, 0) : -1;
    sql_close(sql);
    return migrated;
}

TEST(each_migration_runs_once_and_a_failed_one_leaves_no_trace)
{
    const char *steps[] = {"CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (1);",
                           "UPDATE t SET n = n + 10;", "UPDATE t SET n = 0; SELECT nonsense;"};
    int64_t total;
    ck_assert(migrate(steps, 1, &total) && total == 1);
    ck_assert(!migrate(steps, 3, &total) && total == 1);
    ck_assert(migrate(steps, 2, &total) && total == 11);
    ck_assert(migrate(steps, 2, &total) && total == 11);
    ck_assert(!migrate(steps, 1, &total) && total == 11);
}

TEST(the_second_formats_daily_arena_and_rating_counters_are_carried_over)
{
    static const char *const rows[] = {
        "INSERT INTO players (id, name, name_key, password_hash, finished) VALUES (1, 'a', 'a', "
        "'', 5)",
        "INSERT INTO counters VALUES (1, 'g.daily.day', 20), (1, 'g.daily.streak', 3),"
        " (1, 'g.daily.finished', 1), (1, 'g.daily.measure', 7), (1, 'g.rating.played', 1),"
        " (1, 'g.arena.ever.played', 400), (1, 'g.arena.ever.points', 20000),"
        " (1, 'g.arena.finished', 2), (1, 'g.arena.sum', 24), (1, 'g.arena.squares', 288)",
        "INSERT INTO finished_matches VALUES (8, 1, 1, 'g', 'arena', 'won', 5, 1, 0, ''),"
        " (16, 1, 2, 'g', 'arena', 'won', 30, 2, 0, ''), (24, 1, 3, 'g', 'arena', 'lost', 4, 3, 0, "
        "''),"
        " (32, 1, 4, 'g', 'duel', 'won', 4, 864000, 0, ''),"
        " (40, 1, 5, 'g', 'daily', 'won', 4, 1641601, 19, '')"};
    Sql *sql = sql_open(location(), &(Buffer){0});
    ck_assert(sql_migrate(sql, schema_steps, 2));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        sql_run(sql, rows[i], NULL, 0);
    ck_assert_msg(sql_end(sql), "%s", sql_error(sql));
    sql_close(sql);
    Store *store = open_store();
    const char *now = counters(store, 1);
    static const char *const expected[] = {"g.arena.wins=1 ",
                                           "g.arena.sum=30 ",
                                           "g.arena.squares=900 ",
                                           "g.arena.points=100 ",
                                           "g.arena.ranked.played=200 ",
                                           "g.arena.ranked.points=10000 ",
                                           "g.rating.day=10 ",
                                           "g.daily.streak=3 "};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ASSERT_HAS(now, expected[i]);
    DailyAttempt last, earlier;
    ck_assert(store_read_attempt(store, 1, "g", 99, &last) == STORE_OK &&
              store_read_attempt(store, 1, "g", 19, &earlier) == STORE_OK);
    ck_assert(last.day == 20 && last.streak == 3 && last.finished && !last.won &&
              last.measure == 7);
    ck_assert(earlier.day == 19 && earlier.won && earlier.measure == 4);
}
