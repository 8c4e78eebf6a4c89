// What a history keeps and marks, and names that are never used twice.
#include "tests/support/process.h"
#include "tests/support/sim_play.h"

#define PRACTICE "{'op':'new','game':'baseball','seed':'a'}\n{'op':'resign'}"

TEST_EACH(practice_never_displaces_a_real_match, 3)
{
    Sim *sim = sim_create();
    bool is_guest = round == 2;
    SimClient *ann = is_guest ? sim_connect(sim, AUDIENCE_JSON) : sim_connect_account(sim, "ann");
    sim->stalled[LANE_STORE] = round == 1;
    for (int i = 0; i < 16; i++)
        sim_send(ann, "{'op':'new','game':'hangman'}\n{'op':'resign'}");
    for (int i = 0; i < 250; i++)
        sim_send(ann, PRACTICE);
    sim_send(ann, is_guest ? PRACTICE : "{'op':'new','game':'rogue'}\n{'op':'resign'}");
    sim_pass(sim, 10000);
    sim->stalled[LANE_STORE] = false;
    sim_pass(sim, 1000);
    sim_take(ann);
    const cJSON *history = ASK(ann, "history");
    ck_assert_int_eq(test_count(json_print(history), "hangman"), 16);
    ck_assert_int_eq(test_count(json_print(history), "practice"), is_guest ? 16 : 200);
    ASSERT_JSON(history, "matches.-1.game", "'hangman'");
    if (is_guest)
        return;
    ASSERT_JSON(history, "matches.0.game", "'rogue'");
    ASSERT_JSON(ASK(ann, "export"), "export.replays.16.game", "'hangman'");
}

TEST_EACH(every_screen_marks_a_seeded_or_hinted_match, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    const char *mark = round ? "Hinted:" : "Practice:";
    sim_ask(ann, "{'op':'new','game':'baseball'%s}", round ? "" : ",'seed':'a'");
    if (round)
        ASK(ann, "hint");
    const char *win = FORMAT("'move','move':'%s'", sim_secret(ann));
    sim_restart(sim);
    ann = sim_connect_account(sim, "ann");
    const char *requests[] = {"'play','game':'baseball'", "'look'", win, "'look'", "'replay'"};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const cJSON *reply = sim_ask(ann, "{'op':%s,'with_text':true}", requests[i]);
        ck_assert_int_eq(test_count(json_text(reply, "text"), mark), 1);
        ASSERT_HAS(json_print(reply), round ? "\"hinted\":true" : "\"mode\":\"practice\"");
    }
    const cJSON *history = sim_ask(ann, "{'op':'history','with_text':true}");
    ASSERT_HAS(json_text(history, "text"), round ? "hinted" : "practice");
    ASSERT_JSON(history, "matches.0.hinted", round ? "true" : "(missing)");
}

TEST(a_number_after_history_is_a_page)
{
    Sim *sim = sim_create();
    sim_connect_account(sim, "10");
    SimClient *ann = sim_connect(sim, AUDIENCE_SCRIPT);
    for (int i = 0; i < 16; i++)
        sim_type(ann, "new hangman\nresign");
    ck_assert_int_eq(test_count(sim_type(ann, "history 2"), "Hangman"), 1);
    ASSERT_HAS(sim_type(ann, "history 11"), "No finished matches");
    ASSERT_HAS(sim_type(ann, "history name=10 1"), "No finished matches");
}

TEST(after_a_backup_is_restored_no_name_or_ticket_comes_again)
{
    Sim *sim = sim_create();
    const char *names[2], *ticket = NULL;
    for (int run = 0; run < 2; run++) {
        sim_restart(sim);
        SimClient *guest = sim_connect(sim, AUDIENCE_JSON);
        const char *own = json_text(ASK(guest, "ticket"), "ticket");
        ticket = run ? ticket : own;
        names[run] = json_text(sim_ask(guest, "{'op':'new','game':'rogue'}"), "view.match");
        if (run)
            ASSERT_REFUSED(
                sim_ask(sim_connect(sim, AUDIENCE_JSON), "{'op':'resume','ticket':'%s'}", ticket),
                "bad_credentials");
        // All that a backup from before this run would lack.
        server_query(
            FORMAT("DELETE FROM epochs WHERE id = %ld", store_epoch(sim->app.runtime.store)));
        server_query("DELETE FROM sqlite_sequence");
    }
    ck_assert_str_ne(names[0], names[1]);
}
