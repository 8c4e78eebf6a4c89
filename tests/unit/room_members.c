// Getting ready, the host's role, names, and what a player's account keeps of other players.
#include "tests/support/sim_play.h"

typedef struct {
    Sim *sim;
    SimClient *ann, *bob, *cho;
    const char *code;
} Scene;

static Scene three_in_a_room(void)
{
    Sim *sim = sim_create();
    Scene scene = {sim, sim_connect_account(sim, "ann"), sim_connect_account(sim, "bob"),
                   sim_connect_account(sim, "cho")};
    scene.code = sim_room(scene.ann, scene.bob, "baseball", "race");
    sim_ask(scene.cho, "{'op':'join','room':'%s'}", scene.code);
    return scene;
}

TEST_EACH(the_match_starts_when_the_last_who_is_not_ready_goes, 4)
{
    Scene scene = three_in_a_room();
    if (round == 3)
        ASK(scene.cho, "ticket"); // so it keeps its place
    ASK(scene.ann, "rematch");
    ASSERT_JSON(ASK(scene.bob, "rematch"), "playing", "false");
    if (round == 0)
        ASK(scene.cho, "leave");
    else if (round == 1)
        sim_ask(scene.ann, "{'op':'kick','name':'cho'}");
    else
        sim_disconnect(scene.cho);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(LOOK(scene.bob), "view.seats")), 2);
    ASSERT_JSON(ASK(scene.ann, "resign"), "view.seats.1.status", "'won'");
}

TEST(a_newcomer_is_told_how_to_get_ready_and_sees_who_is)
{
    Scene scene = three_in_a_room();
    ASK(scene.cho, "leave");
    ASK(scene.ann, "ready");
    ASSERT_JSON(ASK(scene.bob, "ready"), "view.status", "'playing'");
    ASSERT_HAS(json_text(sim_ask(scene.bob, "{'op':'resign','with_text':true}"), "text"),
               "Type ready");
    ASK(scene.ann, "ready");
    SimClient *newcomer = sim_connect(scene.sim, AUDIENCE_SCRIPT);
    const char *screen = sim_type(newcomer, FORMAT("join %s", scene.code));
    ASSERT_HAS(screen, "ann (host) (ready)");
    ASSERT_HAS(screen, "Type ready");
    ASK(scene.bob, "ready");
    ASSERT_HAS(sim_type(newcomer, "ready"), "A race");
}

TEST(a_host_who_drops_is_seen_to_be_away_and_does_not_get_the_role_back)
{
    Scene scene = three_in_a_room();
    const char *ticket = json_text(ASK(scene.ann, "ticket"), "ticket");
    sim_disconnect(scene.ann);
    sim_settle(scene.sim);
    ASSERT_HAS(sim_take(scene.cho),
               json_quotes(FORMAT("[{'name':'ann','away':true},{'name':'bob','host':true}")));
    ASSERT_JSON(ASK(scene.bob, "bot"), "ok", "true");
    SimClient *back = sim_connect(scene.sim, AUDIENCE_JSON);
    sim_ask(back, "{'op':'resume','ticket':'%s'}", ticket);
    ASSERT_REFUSED(ASK(back, "start"), "not_host");
    ASSERT_JSON(ASK(scene.bob, "start"), "view.seats.3.name", "'ann'");
}

static SimClient *far_guest(Sim *sim)
{
    SimClient *guest = sim_connect_from(sim, AUDIENCE_JSON, "203.0.113.1", false);
    sim_take(guest);
    return guest;
}

TEST_EACH(the_others_learn_a_guests_new_name, 2)
{
    Sim *sim = sim_create_node(NULL), *other = sim_create_node(sim);
    SimClient *ann = sim_connect_account(sim, "ann"), *guest = far_guest(round ? other : sim);
    sim_room(ann, guest, "baseball", "duel");
    ASK(ann, "start");
    sim_take(ann);
    sim_ask(guest, "{'op':'register','name':'bob'}");
    const cJSON *push = json_traffic(json_parse(sim_take(ann)));
    ASSERT_JSON(push, "change", "'renamed'");
    ASSERT_JSON(push, "players.1", "{'name':'bob'}");
    ASSERT_JSON(ASK(ann, "resign"), "view.seats.1.name", "'bob'");
}

TEST(a_seated_player_cannot_become_another_and_is_told_why)
{
    Sim *sim = sim_create();
    SimClient *owner = far_guest(sim), *guest = far_guest(sim),
              *ann = sim_connect_account(sim, "ann");
    const char *login = FORMAT("{'op':'login','name':'bob','password':'%s'}",
                               json_text(sim_ask(owner, "{'op':'register','name':'bob'}"), "key"));
    const char *resume =
        FORMAT("{'op':'resume','ticket':'%s'}", json_text(ASK(far_guest(sim), "ticket"), "ticket"));
    sim_room(ann, guest, "baseball", "duel");
    sim->stalled[LANE_STORE] = true;
    sim_type(guest, login); // the match begins while this is on its way
    sim_type(ann, "{'op':'start'}");
    sim->stalled[LANE_STORE] = false;
    sim_settle(sim);
    sim_take(ann);
    ASSERT_HAS(sim_take(guest), "would lose you the match");
    ASSERT_REFUSED(sim_ask(guest, "%s", login), "in_room");
    ASSERT_REFUSED(sim_ask(guest, "%s", resume), "in_room");
    ASSERT_REFUSED(ASK(ann, "logout"), "in_room");
    ASSERT_JSON(ASK(guest, "resign"), "view.status", "'lost'");
    ASSERT_JSON(sim_ask(guest, "%s", login), "name", "'bob'");
}

static bool hears(SimClient *listener, SimClient *speaker)
{
    sim_ask(speaker, "{'op':'tell','name':'%s','text':'psst'}",
            player_name(listener->session.player));
    return strstr(sim_take(listener), "psst");
}

TEST_EACH(an_account_keeps_whom_it_ignores_and_who_may_watch, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = far_guest(sim);
    sim_connect_account(sim, "troll");
    if (round)
        sim_ask(ann, "{'op':'register','name':'ann'}");
    sim_ask(ann, "{'op':'ignore','name':'troll'}");
    sim_ask(ann, "{'op':'spectators','allowed':true}");
    sim_ask(ann, "{'op':'register','name':'ann'}");
    sim_restart(sim);
    ann = sim_connect_account(sim, "ann");
    SimClient *troll = sim_connect_account(sim, "troll");
    ck_assert(!hears(ann, troll));
    ASSERT_JSON(sim_ask(troll, "{'op':'watch','name':'ann'}"), "ok", "true");
    sim_disconnect(troll);
    ASSERT_JSON(sim_ask(ann, "{'op':'ignore','name':'troll'}"), "ignored", "false");
    sim_restart(sim);
    ann = sim_connect_account(sim, "ann");
    ck_assert(hears(ann, sim_connect_account(sim, "troll")));
}

TEST(whom_a_guest_ignores_stays_ignored_after_its_login)
{
    Sim *sim = sim_create();
    SimClient *ann = far_guest(sim), *troll = sim_connect_account(sim, "troll");
    const char *key = json_text(sim_ask(ann, "{'op':'register','name':'ann'}"), "key");
    ASK(ann, "logout");
    sim_ask(ann, "{'op':'ignore','name':'troll'}");
    sim_ask(ann, "{'op':'login','name':'ann','password':'%s'}", key);
    ck_assert(!hears(ann, troll));
}

TEST(a_bot_completes_a_room_that_is_ready)
{
    Scene scene = three_in_a_room();
    ASK(scene.ann, "ready");
    ASK(scene.bob, "leave"), ASK(scene.cho, "leave");
    ASK(scene.ann, "bot");
    ASSERT_JSON(LOOK(scene.ann), "view.status", "'playing'");
}
