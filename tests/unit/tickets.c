// A ticket brings its holder back, and nobody else.
#include "server/core/linger.h"
#include "tests/support/stage.h"

static const char *ticket_of(Visitor *visitor)
{
    return json_text(visitor_ask(visitor, "{'op':'ticket'}"), "ticket");
}

static const cJSON *resume(Stage *stage, const char *ticket, Visitor **visitor)
{
    *visitor = visitor_arrive(stage, AUDIENCE_JSON);
    return visitor_ask(*visitor, "{'op':'resume','ticket':'%s'}", ticket);
}

TEST(a_guest_comes_back_to_its_match_and_room_for_a_while)
{
    Stage *stage = stage_create();
    Visitor *guest = visitor_arrive(stage, AUDIENCE_JSON);
    const char *ticket = ticket_of(guest);
    const char *room = json_text(visitor_ask(guest, "{'op':'create','game':'rogue'}"), "room");
    const char *match =
        json_text(visitor_ask(guest, "{'op':'new','game':'hangman'}"), "view.match");
    for (int i = 0; i < 2; i++) {
        visitor_leave(guest);
        stage_pass(stage, LINGER_WAIT_MS - 1);
        const cJSON *back = resume(stage, ticket, &guest);
        ASSERT_JSON(back, "current", "'%s'", match);
        ASSERT_JSON(back, "room.room", "'%s'", room);
    }
    visitor_leave(guest);
    stage_pass(stage, LINGER_WAIT_MS);
    ck_assert(!stage->arcade.rooms && !stage->arcade.open_matches);
    ASSERT_REFUSED(resume(stage, ticket, &guest), "bad_credentials");
}

TEST(a_guests_ticket_fits_no_other_guest_now_or_after_a_restart_or_quit)
{
    Stage *stage = stage_create();
    Visitor *first = visitor_arrive(stage, AUDIENCE_JSON),
            *second = visitor_arrive(stage, AUDIENCE_JSON), *other;
    const char *ticket = ticket_of(first), *own = ticket_of(second);
    ASSERT_REFUSED(resume(stage, FORMAT("-2%s", ticket + 2), &other), "bad_credentials");
    visitor_ask(second, "{'op':'quit'}");
    ASSERT_REFUSED(resume(stage, own, &other), "bad_credentials");
    stage_restart(stage);
    ticket_of(visitor_arrive(stage, AUDIENCE_JSON));
    ASSERT_REFUSED(resume(stage, ticket, &other), "bad_credentials");
}

TEST(an_accounts_ticket_only_plays_and_ends_with_the_password_or_a_week)
{
    Stage *stage = stage_create();
    Visitor *ann = visitor_arrive(stage, AUDIENCE_JSON);
    visitor_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    const char *ticket = ticket_of(ann);
    stage_restart(stage);
    ASSERT_JSON(resume(stage, ticket, &ann), "name", "'ann'");
    ASSERT_REFUSED(visitor_ask(ann, "{'op':'export'}"), "password_required");
    visitor_ask(ann, "{'op':'password','password':'right one','new_password':'other one'}");
    const char *fresh = ticket_of(ann);
    const char *token =
        json_text(visitor_ask(ann, "{'op':'token','password':'other one'}"), "token");
    ASSERT_REFUSED(resume(stage, ticket, &ann), "bad_credentials");
    visitor_ask(ann, "{'op':'login','name':'ann','password':'%s'}", token);
    ASSERT_REFUSED(visitor_ask(ann, "{'op':'ticket'}"), "password_required");
    ASSERT_JSON(resume(stage, fresh, &ann), "ok", "true");
    stage_pass(stage, INT64_C(7000) * SECONDS_A_DAY);
    ASSERT_REFUSED(resume(stage, fresh, &ann), "bad_credentials");
}
