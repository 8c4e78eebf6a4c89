// An unfinished match, written as a record and read back.
#include "server/games/rogue/rogue.h"
#include "server/match/match_view.h"
#include "server/match/record.h"
#include "server/store/driver.h"
#include "server/store/internal.h"
#include "tests/support/sim.h"

enum { TURNS = 40 };

static void destroy(void *match)
{
    match_destroy(match);
}

static const char *written(void (*write)(Buffer *, const Match *), const Match *match)
{
    Buffer text = {0};
    write(&text, match);
    return test_keep(buffer_string(&text));
}

static Match *read_back(const char *position, const Match *original, Refusal *cause)
{
    Match *match = record_parse(position, fixture_content()->games, &(Record){0}, cause);
    if (!match)
        return NULL;
    test_defer(destroy, match);
    REQUIRE(record_parse_part(match, written(record_write_part, original), cause));
    return match;
}

static void play_as_bot(Match *match, int seat, uint32_t turn)
{
    GameScratch view;
    char move[ADVICE_SIZE] = "";
    Random random = random_stream(&match->key, 99, turn);
    games[match->game]->advise(&(Advice){match_view(match, seat, &view).object,
                                         fixture_content()->games[match->game].tables,
                                         STRENGTH_EASY, &random},
                               move);
    REQUIRE(match_move(match, seat, move, &(Refusal){0}));
}

TEST_EACH(every_mode_goes_on_alike_from_any_stored_position, game_count *(MODE_PARTY + 1))
{
    int game = round % (int)game_count;
    Mode mode = (Mode)(round / (int)game_count);
    const ModeRules *rules = game_mode(games[game], mode);
    if (!rules)
        return;
    GameScratch options;
    message_init(games[game]->options, &options);
    int seats = MIN(rules->most_seats, 3);
    Match *match = match_create(
        &(MatchPlan){match_id_before_first(1) + 1,
                     game,
                     mode,
                     &fixture_content()->games[game],
                     &options,
                     {{7}},
                     .players = {NAMES("ann", "bob", "cat"), seats > 1 ? (size_t)seats : 0}});
    test_defer(destroy, match);
    for (uint32_t turn = 0; turn < TURNS && match->status == STATUS_PLAYING; turn++) {
        if (turn == 4 && seats == 3)
            match_resign(match, 1, "left");
        Match *copy = read_back(written(record_write_position, match), match, &(Refusal){0});
        ck_assert_ptr_nonnull(copy);
        ck_assert_mem_eq(copy->turns, match->turns, sizeof match->turns);
        int seat = (int)turn % seats;
        while (!match_awaits(match, seat))
            seat = (seat + 1) % seats;
        play_as_bot(match, seat, turn);
        play_as_bot(copy, seat, turn);
        ck_assert_str_eq(written(record_write_part, copy), written(record_write_part, match));
        ck_assert_mem_eq(copy->outcomes, match->outcomes, sizeof match->outcomes);
    }
}

// Changes the one stored open match, as if another version had written it.
static void edit_stored_match(Sim *sim, const char *from, const char *to)
{
    Sql *sql = sim->app.runtime.store->sql;
    SQL_RUN(sql, "UPDATE open_matches SET record = replace(record, $1, $2) WHERE instr(record, $1)",
            SQL_TEXT(from), SQL_TEXT(to));
    REQUIRE(sql_changed(sql) && sql_end(sql));
}

static Sim *store_a_run(void)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_ask(ann, "{'op':'new','game':'rogue'}");
    sim_ask(ann, "{'op':'move','move':'attack'}");
    sim_restart(sim);
    return sim;
}

TEST(a_match_of_other_rules_is_set_aside_and_not_resumed)
{
    Sim *sim = store_a_run();
    edit_stored_match(sim, "\"rules_version\":1", "\"rules_version\":2");
    ASSERT_JSON(sim_ask(sim_connect_account(sim, "ann"), "{'op':'play','game':'rogue'}"),
                "view.turn", "0");
    Sql *sql = sim->app.runtime.store->sql;
    ck_assert_int_eq(sql_ask(sql, "SELECT count(*) FROM set_aside WHERE instr(text, 'dungeon')"),
                     1);
    REQUIRE(sql_end(sql));
}

TEST_EACH(a_run_resumes_though_a_number_has_been_added_or_dropped_since, 2)
{
    Sim *sim = store_a_run();
    edit_stored_match(
        sim, "\"special_damage\":", round ? "\"retired\":1,\"special_damage\":" : "\"retired\":");
    SimClient *ann = sim_connect_account(sim, "ann");
    ASSERT_JSON(sim_ask(ann, "{'op':'play','game':'rogue'}"), "view.turn", "1");
    const RogueNumbers *present =
        fixture_content()->games[game_find("rogue")].tables[ROGUE_FILE_NUMBERS].rows;
    ck_assert_mem_eq(&((const Rogue *)(const void *)sim_match(ann)->state)->numbers, present,
                     sizeof *present);
}

TEST(a_state_that_lacks_more_than_a_number_is_not_made_up)
{
    Sim *sim = store_a_run();
    edit_stored_match(sim, "\"round\":1,", "");
    ASSERT_JSON(sim_ask(sim_connect_account(sim, "ann"), "{'op':'play','game':'rogue'}"),
                "view.turn", "0");
}
