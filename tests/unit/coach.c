// The strongest house bots, hints and reviews.
#include <malloc.h>

#include "protocol/audience.h"
#include "server/commands/play/play.h"
#include "server/games/baseball/baseball.h"
#include "server/games/hangman/hangman.h"
#include "server/games/rogue/rogue.h"
#include "tests/support/process.h"
#include "tests/support/sim_play.h"

TEST(the_strongest_baseball_bot_is_within_8_guesses_of_the_best_known)
{
    int total = 0, worst = 0;
    for (int n = 123; n <= 987; n++) {
        Match *match = fixture_match("baseball", "", 0);
        Baseball *game = (Baseball *)match->state;
        SET_STRING(game->secret, FORMAT("%d", n));
        if (!baseball_check_number(game->options, game->secret, &(Refusal){0}))
            continue;
        arena_play_out(match, NULL, STRENGTH_HARD);
        REQUIRE(match->status == STATUS_WON);
        total += game->tries;
        worst = MAX(worst, game->tries);
    }
    ck_assert_int_le(total, 2345);
    ck_assert_int_ge(total, 2337);
    ck_assert_int_le(worst, 6);
}

TEST(the_strongest_hangman_bot_wins_99_percent_of_the_words)
{
    const DataTable *words = fixture_content()->games[game_find("hangman")].tables;
    size_t won = 0;
    for (size_t i = 0; i < words->count; i++) {
        Match *match = fixture_match("hangman", "", 0);
        SET_STRING(((Hangman *)match->state)->word, ((const Word *)words->rows)[i].word);
        arena_play_out(match, words, STRENGTH_HARD);
        won += match->status == STATUS_WON;
    }
    ck_assert_uint_ge(won * 100, words->count * 99);
}

static const cJSON *follow_hints(SimClient *client, const cJSON *reply)
{
    while (strcmp(json_text(reply, "view.status"), "playing") == 0)
        reply = sim_ask(client, "{'op':'move','move':'%s'}",
                        json_text(sim_ask(client, "{'op':'hint'}"), "note.best"));
    return reply;
}

TEST(a_hint_survives_a_restart_and_then_only_a_loss_counts)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_ask(ann, "{'op':'new','game':'baseball'}");
    sim_pass(sim, 1000);
    ASSERT_JSON(sim_ask(ann, "{'op':'hint'}"), "note.left", "504");
    sim_restart(sim);
    ann = sim_connect_account(sim, "ann");
    sim_ask(ann, "{'op':'play','game':'baseball'}");
    ASSERT_JSON(
        sim_ask(ann, "{'op':'move','move':'%s'}", baseball_game.answer(sim_match(ann)->state)),
        "view.status", "'won'");
    sim_ask(ann, "{'op':'new','game':'rogue'}");
    sim_ask(ann, "{'op':'hint'}");
    sim_ask(ann, "{'op':'resign'}");
    const cJSON *stats = sim_ask(ann, "{'op':'stats'}");
    ASSERT_JSON(stats, "stats.baseball.records.0",
                "{'digits':3,'zero':false,'played':1,'won':0,'winning_tries':0}");
    ASSERT_JSON(stats, "standings.1.score", "0");
    ASSERT_JSON(stats, "stats.rogue.losses", "1");
    for (int i = 0; i < 2; i++) {
        sim_ask(ann, "{'op':'%s','game':'baseball'}", i ? "daily" : "arena");
        ASSERT_REFUSED(sim_ask(ann, "{'op':'hint'}"), "not_allowed");
    }
    sim_ask(ann, "{'op':'resign'}");
    ASSERT_REFUSED(sim_ask(ann, "{'op':'review'}"), "not_allowed");
}

TEST(a_review_counts_secrets_and_marks_contradictions)
{
    SimClient *client = sim_connect(sim_create(), AUDIENCE_JSON);
    sim_ask(client, "{'op':'new','game':'baseball','seed':'a'}");
    const cJSON *judged = json_at(sim_ask(client, "{'op':'move','move':'123'}"), "events.0");
    follow_hints(client, sim_ask(client, "{'op':'move','move':'123'}"));
    static const int sizes[3][4] = {{120, 180, 54, 2}, {90, 36, 3}, {18}};
    const cJSON *turns = json_at(sim_ask(client, "{'op':'review'}"), "turns");
    ASSERT_JSON(turns, "0.note", "{'left':504,'best':'123','left_after':%d}",
                sizes[json_int(judged, "strikes")][json_int(judged, "balls")]);
    ASSERT_JSON(turns, "1.note.contradicts", "true");
    ASSERT_JSON(turns, "-1.note.left_after", "1");
}

TEST_EACH(following_every_hint_is_what_the_review_calls_best, game_count)
{
    if (!games[round]->coach)
        return;
    SimClient *client = sim_connect(sim_create(), AUDIENCE_JSON);
    const cJSON *last = follow_hints(client, sim_ask(client, "{'op':'new','game':'%s','seed':'b'}",
                                                     games[round]->name)),
                *turn;
    const cJSON *turns = json_at(sim_ask(client, "{'op':'review'}"), "turns");
    ck_assert_int_eq(cJSON_GetArraySize(turns), json_int(last, "view.turn"));
    cJSON_ArrayForEach (turn, turns)
        ck_assert_str_eq(json_text(turn, "note.best"), json_text(turn, "move"));
}

TEST_EACH(each_house_bot_is_clearly_stronger_than_the_last, game_count)
{
    const Game *game = games[round];
    if (!game->advise)
        return;
    int64_t points[STRENGTHS] = {0};
    for (int i = 0; i < STRENGTHS * 150; i++) {
        Match *match = fixture_match(game->name, "", i / STRENGTHS);
        arena_play_out(match, fixture_content()->games[round].tables, i % STRENGTHS);
        points[i % STRENGTHS] += game->points(match->state, match->status);
    }
    ck_assert_int_gt(points[STRENGTH_NORMAL], points[STRENGTH_EASY] + 3 * 150);
    ck_assert_int_gt(points[STRENGTH_HARD], points[STRENGTH_NORMAL] + 3 * 150);
}

TEST(a_hinted_run_that_is_lost_adds_the_loss_and_no_damage)
{
    SimClient *ann = sim_connect_account(sim_create(), "ann");
    const cJSON *reply = sim_ask(ann, "{'op':'new','game':'rogue','options':{'endless':true}}");
    sim_ask(ann, "{'op':'hint'}");
    while (strcmp(json_text(reply, "view.status"), "playing") == 0)
        reply = sim_ask(ann, "{'op':'move','move':'%s'}", json_text(reply, "view.legal.0"));
    const cJSON *stats = json_at(sim_ask(ann, "{'op':'stats'}"), "stats.rogue");
    ck_assert(json_int(stats, "losses") == 1 && json_int(stats, "wins") == 0);
    ck_assert_int_eq(json_int(stats, "damage_dealt") + json_int(stats, "damage_taken"), 0);
}

TEST_EACH(a_review_refuses_a_match_of_other_rules_or_data, 2)
{
    static const char *const changes[] = {
        "'\"rules_version\":', '\"rules_version\":9'",
        "substr(record, instr(record, '\"data\":'), 9), '\"data\":\"x'"};
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    sim_ask(ann, "{'op':'new','game':'hangman'}");
    const char *match = json_text(sim_ask(ann, "{'op':'resign'}"), "view.match");
    ASSERT_JSON(sim_ask(bob, "{'op':'review','match':'%s'}", match), "ok", "true");
    server_query(
        FORMAT("UPDATE finished_matches SET record = replace(record, %s)", changes[round]));
    ASSERT_REFUSED(sim_ask(bob, "{'op':'review','match':'%s'}", match), "unreadable");
    ASSERT_JSON(sim_ask(bob, "{'op':'replay','match':'%s'}", match), "ok", "true");
}

TEST(a_hint_that_waits_through_a_reload_still_has_its_data)
{
    mallopt(M_PERTURB, 0x55); // so that freed data gives a wrong answer
    Sim *sim = sim_create();
    SimClient *ann = sim_connect(sim, AUDIENCE_JSON), *admin = sim_connect_operator(sim);
    sim_type(admin, "{'op':'reload'}"); // the first content is the sim's own
    sim_ask(ann, "{'op':'new','game':'hangman'}");
    const char *undisturbed = sim_type(ann, "{'op':'hint'}");
    sim->stalled[LANE_THINK] = true;
    sim_type(ann, "{'op':'hint'}");
    sim_type(admin, "{'op':'reload'}");
    sim_step(sim, LANE_THINK);
    ck_assert(sim->app.runtime.reloads == 2 && sim->jobs[LANE_THINK].count == 1);
    sim->stalled[LANE_THINK] = false;
    sim_settle(sim);
    ck_assert_str_eq(sim_take(ann), undisturbed);
}

TEST(a_person_is_asked_before_the_first_hint)
{
    SimClient *ann = sim_connect(sim_create(), AUDIENCE_PERSON);
    sim_type(ann, "hangman");
    ASSERT_HAS(sim_type(ann, "hint"), "again to take one");
    sim_type(ann, "q");
    ASSERT_HAS(sim_type(ann, "hint"), "again to take one");
    ck_assert(!sim_match(ann)->hinted);
    ASSERT_HAS(sim_type(ann, "hint"), "best");
    sim_type(ann, "x");
    ASSERT_HAS(sim_type(ann, "hint"), "best");
}

TEST_EACH(the_advice_at_a_potion_follows_the_position, 2)
{
    SimClient *ann = sim_connect(sim_create(), AUDIENCE_JSON);
    sim_ask(ann, "{'op':'new','game':'rogue','seed':'a'}");
    Rogue *run = (Rogue *)sim_match(ann)->state;
    run->phase = PHASE_CAMP;
    run->potion = 30;
    run->player.hp = round ? 5 : run->player.stats[STAT_MAX_HP];
    const cJSON *note = json_at(ASK(ann, "hint"), "note");
    ASSERT_JSON(note, "best", round ? "'use'" : "'sell'");
    ck_assert((json_int(note, "choices.0.worth") > json_int(note, "choices.1.worth")) == round);
}

TEST(the_coach_uses_the_numbers_that_the_match_began_with)
{
    SimClient *ann = sim_connect(sim_create(), AUDIENCE_JSON);
    sim_ask(ann, "{'op':'new','game':'rogue','seed':'a'}");
    ((Rogue *)sim_match(ann)->state)->numbers.requirement[ACTION_GAMBLE] = 0;
    ASSERT_JSON(ASK(ann, "hint"), "note.best", "'gamble'");
}
