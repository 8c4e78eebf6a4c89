// A ticket brings its holder back, and nobody else.
#include "protocol/audience.h"
#include "tests/support/sim.h"

static const char *ticket_of(SimClient *client)
{
    return json_text(sim_ask(client, "{'op':'ticket'}"), "ticket");
}

static const cJSON *resume(Sim *sim, const char *ticket, SimClient **client)
{
    *client = sim_connect(sim, AUDIENCE_JSON);
    return sim_ask(*client, "{'op':'resume','ticket':'%s'}", ticket);
}

TEST(a_guest_comes_back_to_its_match_and_room_for_a_while)
{
    Sim *sim = sim_create();
    SimClient *guest = sim_connect(sim, AUDIENCE_JSON);
    const char *ticket = ticket_of(guest);
    const char *room = json_text(sim_ask(guest, "{'op':'create','game':'rogue'}"), "room");
    const char *match = json_text(sim_ask(guest, "{'op':'new','game':'hangman'}"), "view.match");
    for (int i = 0; i < 2; i++) {
        sim_disconnect(guest);
        sim_pass(sim, GRACE_MS - 1);
        const cJSON *back = resume(sim, ticket, &guest);
        ASSERT_JSON(back, "current", "'%s'", match);
        ASSERT_JSON(back, "room.room", "'%s'", room);
    }
    sim_disconnect(guest);
    sim_pass(sim, GRACE_MS);
    ck_assert(!sim->app.rooms.by_code && !sim->app.players.open_matches);
    ASSERT_REFUSED(resume(sim, ticket, &guest), "bad_credentials");
}

TEST(a_guests_ticket_fits_no_other_guest_and_ends_with_quit_or_ten_minutes_after_a_restart)
{
    Sim *sim = sim_create();
    SimClient *first = sim_connect(sim, AUDIENCE_JSON), *second = sim_connect(sim, AUDIENCE_JSON),
              *other;
    const char *ticket = ticket_of(first), *own = ticket_of(second);
    ASSERT_REFUSED(
        resume(sim, FORMAT("-%ld%s", second->session.player->id, strchr(ticket, '.')), &other),
        "bad_credentials");
    sim_ask(second, "{'op':'quit'}");
    ASSERT_REFUSED(resume(sim, own, &other), "bad_credentials");
    sim_restart(sim);
    sim_pass(sim, GRACE_MS);
    ticket_of(sim_connect(sim, AUDIENCE_JSON));
    ASSERT_REFUSED(resume(sim, ticket, &other), "bad_credentials");
}

TEST(an_accounts_ticket_only_plays_and_ends_with_the_password_or_a_week)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect(sim, AUDIENCE_JSON);
    sim_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    const char *ticket = ticket_of(ann);
    sim_restart(sim);
    ASSERT_JSON(resume(sim, ticket, &ann), "name", "'ann'");
    ASSERT_REFUSED(sim_ask(ann, "{'op':'export'}"), "password_required");
    sim_ask(ann, "{'op':'password','password':'right one','new_password':'other one'}");
    const char *fresh = ticket_of(ann);
    const char *token = json_text(sim_ask(ann, "{'op':'token','password':'other one'}"), "token");
    ASSERT_REFUSED(resume(sim, ticket, &ann), "bad_credentials");
    sim_ask(ann, "{'op':'login','name':'ann','password':'%s'}", token);
    ASSERT_REFUSED(sim_ask(ann, "{'op':'ticket'}"), "password_required");
    ASSERT_JSON(resume(sim, fresh, &ann), "ok", "true");
    sim_pass(sim, INT64_C(7000) * SECONDS_A_DAY);
    ASSERT_REFUSED(resume(sim, fresh, &ann), "bad_credentials");
}
