// No chosen password crosses an unencrypted connection; a play key does, and only plays.
#include <ctype.h>

#include "protocol/audience.h"
#include "tests/support/sim.h"

static SimClient *in_the_clear(Sim *sim)
{
    return sim_connect_from(sim, AUDIENCE_JSON, "203.0.113.1", false);
}

static SimClient *with_tls(Sim *sim)
{
    return sim_connect_from(sim, AUDIENCE_JSON, "203.0.113.1", true);
}

static const cJSON *login(SimClient *client, const char *secret)
{
    return sim_ask(client, "{'op':'login','name':'ann','password':'%s'}", secret);
}

static const cJSON *prove(SimClient *client, const char *op, const char *secret)
{
    return sim_ask(client, "{'op':'%s','password':'%s'}", op, secret);
}

TEST(a_person_in_the_clear_is_never_asked_for_a_password)
{
    Sim *sim = sim_create();
    SimClient *person = sim_connect_from(sim, AUDIENCE_SCRIPT, "203.0.113.1", false);
    ASSERT_HAS(sim_type(person, "register ann my password"), "not encrypted");
    const char *screen = sim_type(person, "register ann");
    ASSERT_HAS(screen, "Your play key is ");
    char *key = FORMAT("%.19s", strstr(screen, "key is ") + strlen("key is "));
    ASSERT_HAS(sim_type(person, "password"), "connect with TLS");
    sim_type(person, "logout");
    ASSERT_HAS(sim_type(person, "login ann"), "Play key");
    ASSERT_HAS(sim_type(person, "my password"), "not encrypted");
    for (char *at = key; *at; at++)
        *at = (char)(*at == '-' ? ' ' : toupper(*at));
    ASSERT_HAS(sim_type(person, FORMAT("login ann %s", key)), "Welcome back");
}

TEST(a_key_plays_and_nothing_more_where_there_is_a_password)
{
    Sim *sim = sim_create();
    SimClient *owner = with_tls(sim);
    ASSERT_REFUSED(sim_ask(owner, "{'op':'register','name':'ann'}"), "bad_request");
    sim_ask(owner, "{'op':'register','name':'ann','password':'right one'}");
    const char *key = json_text(prove(owner, "key", "right one"), "key");
    ASSERT_REFUSED(login(in_the_clear(sim), "right one"), "cleartext");

    for (int encrypted = 0; encrypted <= 1; encrypted++) {
        SimClient *holder = encrypted ? with_tls(sim) : in_the_clear(sim);
        ASSERT_JSON(login(holder, key), "ok", "true");
        ASSERT_JSON(sim_ask(holder, "{'op':'new','game':'rogue'}"), "ok", "true");
        ASSERT_REFUSED(sim_ask(holder, "{'op':'export'}"), "password_required");
        ASSERT_REFUSED(sim_ask(holder, "{'op':'revoke','number':1}"), "password_required");
        const char *code = encrypted ? "bad_credentials" : "password_required";
        ASSERT_REFUSED(prove(holder, "delete", key), code);
        ASSERT_REFUSED(prove(holder, "key", key), code);
        ASSERT_REFUSED(prove(holder, "token", key), code);
        ASSERT_REFUSED(
            sim_ask(holder, "{'op':'password','password':'%s','new_password':'mine now'}", key),
            encrypted ? code : "cleartext");
    }
    owner = with_tls(sim);
    login(owner, "right one");
    ASSERT_JSON(sim_ask(owner, "{'op':'export'}"), "ok", "true");
    prove(owner, "key", "right one");
    ASSERT_REFUSED(login(in_the_clear(sim), key), "bad_credentials");
}

TEST(without_a_password_the_key_owns_the_account_until_one_is_set)
{
    Sim *sim = sim_create();
    SimClient *ann = in_the_clear(sim);
    ASSERT_HAS(sim_take(ann), "\"passwords\":false");
    const char *first = json_text(sim_ask(ann, "{'op':'register','name':'ann'}"), "key");
    const char *key = json_text(prove(ann, "key", first), "key");
    ASSERT_REFUSED(login(in_the_clear(sim), first), "bad_credentials");
    ASSERT_REFUSED(login(with_tls(sim), ""), "bad_credentials");
    ASSERT_JSON(login(ann = with_tls(sim), key), "ok", "true");
    ASSERT_JSON(sim_ask(ann, "{'op':'export'}"), "ok", "true");
    const char *token = json_text(prove(ann, "token", key), "token");
    sim_ask(ann, "{'op':'password','password':'%s','new_password':'right one'}", key);
    ASSERT_REFUSED(prove(ann, "delete", key), "bad_credentials");
    ASSERT_JSON(login(ann = in_the_clear(sim), token), "ok", "true");
    ASSERT_REFUSED(prove(ann, "delete", key), "password_required");
    ASSERT_JSON(login(with_tls(sim), "right one"), "ok", "true");
}

TEST(a_password_that_looks_like_a_key_is_still_a_password)
{
    Sim *sim = sim_create();
    const char *request = "{'op':'register','name':'ann','password':'bcdf-ghjk-mnpq-rstv'}";
    ASSERT_REFUSED(sim_ask(in_the_clear(sim), "%s", request), "cleartext");
    sim_ask(with_tls(sim), "%s", request);
    ASSERT_REFUSED(login(in_the_clear(sim), "bcdf-ghjk-mnpq-rstv"), "bad_credentials");
    ASSERT_JSON(login(with_tls(sim), "bcdf-ghjk-mnpq-rstv"), "ok", "true");
    sim->app.runtime.limits.allow_cleartext_login = true;
    ASSERT_JSON(login(in_the_clear(sim), "bcdf-ghjk-mnpq-rstv"), "ok", "true");
}
