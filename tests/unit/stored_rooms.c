// Rooms, and guests who hold a ticket, outlive a restart.
#include "server/rooms/room.h"
#include "tests/support/process.h"
#include "tests/support/sim_play.h"

#define LEFT_IN_STORE                                                                      \
    "SELECT (SELECT count(*) FROM rooms) + (SELECT count(*) FROM open_matches) + (SELECT " \
    "count(*) FROM open_parts) + (SELECT count(*) FROM kept_guests)"

static const char *const modes[][2] = {{"baseball", "duel"}, {"baseball", "race"},
                                       {"hangman", "coop"},  {"hangman", "race"},
                                       {"rogue", "party"},   {"rogue", "race"}};

static void move_if_awaited(SimClient *client)
{
    const cJSON *view = json_at(LOOK(client), "view");
    if (json_bool(view, "your_turn"))
        ASSERT_JSON(MOVE(client, json_at(view, "legal")      ? json_text(view, "legal.0")
                                 : json_at(view, "choosing") ? "12345"
                                                             : "98765"),
                    "ok", "true");
}

TEST_EACH(a_room_is_found_again_under_its_code_at_the_same_position, COUNT_OF(modes))
{
    Sim *sim = sim_create();
    SimClient *both[] = {sim_connect_account(sim, "ann"), sim_connect_account(sim, "bob")};
    const char *code = json_text(
        sim_ask(both[0], "{'op':'create','game':'%s','mode':'%s','private':true,'options':{%s}}",
                modes[round][0], modes[round][1], round < 2 ? "'digits':5" : ""),
        "room");
    sim_ask(both[1], "{'op':'join','room':'%s'}", code);
    ASK(both[0], "start");
    for (int turn = 0; turn < 3; turn++) {
        move_if_awaited(both[0]);
        sim_pass(sim, 200);
        move_if_awaited(both[1]);
        const cJSON *before = LOOK(both[1]);
        sim_restart(sim);
        ASSERT_HAS(sim_take(both[1]), "\"reason\":\"shutdown\",\"kept\":true");
        both[0] = sim_connect_account(sim, "ann"), both[1] = sim_connect_account(sim, "bob");
        const cJSON *after = LOOK(both[1]);
        ASSERT_JSON(after, "view.room", "'%s'", code);
        ck_assert_str_eq(json_text(after, "view.match"), json_text(before, "view.match"));
        ck_assert_str_eq(json_print(json_at(after, "history")),
                         json_print(json_at(before, "history")));
    }
    ASSERT_JSON(ASK(both[0], "rooms"), "count", "0");
    ASK(both[0], "resign"), ASK(both[1], "resign");
    sim_restart(sim);
    both[0] = sim_connect_account(sim, "ann"), both[1] = sim_connect_account(sim, "bob");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(ASK(both[0], "history"), "matches")), 1);
    ASK(both[0], "ready");
    ASSERT_JSON(ASK(both[1], "ready"), "view.seat", "0");
    ASK(both[0], "leave"), ASK(both[1], "leave");
    sim_pass(sim, 200);
    ck_assert_str_eq(server_query(LEFT_IN_STORE), "0");
}

TEST_EACH(the_clocks_wait_for_the_first_to_return_and_then_for_a_minute, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    sim_pair(sim, ann, bob, "baseball");
    MOVE(ann, "123"), MOVE(bob, "123"), MOVE(ann, "456"), MOVE(bob, "456");
    sim_restart(sim);
    sim_pass(sim, ROOM_RETURN_MS - !round);
    bob = sim_connect_account(sim, "bob");
    if (round) { // nobody came back, so nobody has lost
        ASSERT_JSON(ASK(bob, "history"), "matches", "[]");
        sim_pass(sim, 200);
        ck_assert_str_eq(server_query(LEFT_IN_STORE), "0");
        return;
    }
    ASSERT_JSON(LOOK(bob), "view.seats.0.clock_ms", "120000");
    sim_pass(sim, MINUTE_MS);
    ASSERT_JSON(LOOK(bob), "view.seats.0.bank_ms", "900000");
    sim_pass(sim, MINUTE_MS);
    ASSERT_JSON(LOOK(bob), "view.status", "'won'");
    ASSERT_JSON(ASK(bob, "stats"), "standings.1.rating", "1662");
    ASSERT_JSON(ASK(sim_connect_account(sim, "ann"), "stats"), "standings.1.rating", "1338");
}

TEST(a_guest_without_a_ticket_voids_the_match_and_everybody_is_told)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *guest = sim_connect(sim, AUDIENCE_JSON);
    const char *ticket = json_text(ASK(ann, "ticket"), "ticket"),
               *code = sim_room(ann, guest, "rogue", "party");
    ASK(ann, "start");
    MOVE(ann, "attack"), MOVE(guest, "attack");
    sim_restart(sim);
    ASSERT_HAS(sim_take(guest), "\"voided\":true");
    sim_restart(sim);
    ann = sim_connect(sim, AUDIENCE_JSON);
    const cJSON *welcome = sim_ask(ann, "{'op':'resume','ticket':'%s','with_text':true}", ticket);
    ASSERT_HAS(json_text(welcome, "text"), "It is void");
    ASSERT_JSON(welcome, "room.room", "'%s'", code);
    ASSERT_JSON(welcome, "room.players", "[{'name':'ann','host':true}]");
    ASSERT_JSON(ASK(ann, "stats"), "stats.rogue.losses", "0");
    ASSERT_JSON(ASK(ann, "history"), "matches", "[]");
    ASK(ann, "bot");
    ASSERT_JSON(ASK(ann, "start"), "view.turn", "0");
}

TEST(a_guest_with_a_ticket_gets_its_name_stats_matches_and_seat_back)
{
    Sim *sim = sim_create();
    SimClient *guest = sim_connect(sim, AUDIENCE_JSON);
    const cJSON *issued = ASK(guest, "ticket");
    const char *solo = json_text(sim_ask(guest, "{'op':'new','game':'hangman'}"), "view.match");
    MOVE(guest, "q");
    sim_type(guest, "{'op':'create','game':'baseball'}\n{'op':'bot'}\n{'op':'start'}");
    MOVE(guest, "123");
    for (int restart = 0; restart < 2; restart++) {
        sim_restart(sim);
        SimClient *newcomer = sim_connect(sim, AUDIENCE_JSON);
        ck_assert_str_ne(json_text(ASK(newcomer, "ticket"), "name"), json_text(issued, "name"));
        guest = sim_connect_from(sim, AUDIENCE_JSON, "203.0.113.1", false);
        const cJSON *welcome =
            sim_ask(guest, "{'op':'resume','ticket':'%s'}", json_text(issued, "ticket"));
        ASSERT_JSON(welcome, "matches.0.turn", "1");
        ASSERT_JSON(welcome, "matches.1.own_secret", "'123'");
        ASSERT_JSON(
            sim_ask(newcomer, "{'op':'tell','name':'%s','text':'hi'}", json_text(issued, "name")),
            "ok", "true");
    }
    sim_pass(sim, 1000);
    ASSERT_JSON(LOOK(guest), "view.your_turn", "true");
    sim_ask(guest, "{'op':'register','name':'ann'}");
    sim_restart(sim);
    SimClient *ann = sim_connect_account(sim, "ann");
    ASSERT_JSON(LOOK(ann), "view.seats.0.name", "'ann'");
    ASSERT_JSON(sim_ask(ann, "{'op':'look','match':'%s'}", solo), "history.1.letter", "'Q'");
    ASSERT_JSON(ASK(ann, "stats"), "stats.hangman.played", "1");
}

TEST(a_racer_who_left_before_a_restart_gets_its_result_after_it)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_type(ann, "{'op':'create','game':'hangman','mode':'race'}\n{'op':'bot'}\n{'op':'start'}");
    MOVE(ann, FORMAT("solve %s", sim_secret(ann)));
    ASK(ann, "leave");
    sim_restart(sim);
    sim_pass(sim, 1000);
    ASSERT_JSON(ASK(sim_connect_account(sim, "ann"), "stats"), "standings.0.together_played", "1");
    ck_assert_str_eq(server_query(LEFT_IN_STORE), "0");
}

TEST_EACH(a_stored_room_or_match_that_cannot_be_read_does_not_stop_the_start, 3)
{
    static const char *const damages[] = {
        "UPDATE open_parts SET part = replace(part, '123', '111')",
        "UPDATE open_matches SET record = replace(record, 'version\":1', 'version\":2')",
        "CREATE TRIGGER damage AFTER UPDATE ON rooms BEGIN UPDATE rooms SET record = '{'; END"};
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_room(ann, sim_connect_account(sim, "bob"), "baseball", "duel");
    ASK(ann, "start");
    MOVE(ann, "123");
    sim_pass(sim, 200);
    server_query(damages[round]);
    sim_restart(sim);
    ann = sim_connect_account(sim, "ann");
    ASSERT_REFUSED(LOOK(ann), "no_match");
    ASSERT_JSON(ASK(ann, "leave"), "ok", round < 2 ? "true" : "false");
}

TEST(a_racers_finish_is_shown_only_once_it_is_stored)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_room(ann, sim_connect_account(sim, "bob"), "baseball", "race");
    ASK(ann, "start");
    sim_take(ann);
    sim->stalled[LANE_STORE] = true;
    ck_assert_str_eq(sim_type(ann, FORMAT("{'op':'move','move':'%s'}", sim_secret(ann))), "");
    sim->stalled[LANE_STORE] = false;
    sim_settle(sim);
    ASSERT_HAS(sim_take(ann), "\"finished\":true");
}

TEST(after_a_restart_only_the_challenged_can_join_before_the_host_is_back)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_connect_account(sim, "bob");
    const char *join = FORMAT("{'op':'join','room':'%s'}",
                              json_text(sim_ask(ann, "{'op':'challenge','name':'bob'}"), "room"));
    sim_restart(sim);
    ASSERT_REFUSED(sim_ask(sim_connect(sim, AUDIENCE_JSON), "%s", join), "room_playing");
    ann = sim_connect_account(sim, "ann");
    sim_ask(sim_connect_account(sim, "bob"), "%s", join);
    ASSERT_JSON(LOOK(ann), "view.status", "'playing'");
}

TEST(a_kept_guest_stays_muted)
{
    Sim *sim = sim_create();
    const cJSON *issued = ASK(sim_connect(sim, AUDIENCE_JSON), "ticket");
    sim_type(sim_connect_operator(sim),
             FORMAT("{'op':'mute','who':'%s'}", json_text(issued, "name")));
    sim_restart(sim);
    SimClient *guest = sim_connect(sim, AUDIENCE_JSON);
    sim_ask(guest, "{'op':'resume','ticket':'%s'}", json_text(issued, "ticket"));
    ASSERT_REFUSED(sim_ask(guest, "{'op':'say','text':'hi'}"), "muted");
}
