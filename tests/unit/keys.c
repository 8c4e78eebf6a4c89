// No chosen password crosses an unencrypted connection; a play key does, and only plays.
#include <ctype.h>

#include "tests/support/stage.h"

static Visitor *in_the_clear(Stage *stage)
{
    return visitor_arrive_from(stage, AUDIENCE_JSON, "203.0.113.1", false);
}

static Visitor *with_tls(Stage *stage)
{
    return visitor_arrive_from(stage, AUDIENCE_JSON, "203.0.113.1", true);
}

static const cJSON *login(Visitor *visitor, const char *secret)
{
    return visitor_ask(visitor, "{'op':'login','name':'ann','password':'%s'}", secret);
}

static const cJSON *prove(Visitor *visitor, const char *op, const char *secret)
{
    return visitor_ask(visitor, "{'op':'%s','password':'%s'}", op, secret);
}

TEST(a_person_in_the_clear_is_never_asked_for_a_password)
{
    Stage *stage = stage_create();
    Visitor *person = visitor_arrive_from(stage, AUDIENCE_SCRIPT, "203.0.113.1", false);
    ASSERT_HAS(visitor_type(person, "register ann my password"), "not encrypted");
    const char *screen = visitor_type(person, "register ann");
    ASSERT_HAS(screen, "Your play key is ");
    char *key = FORMAT("%.19s", strstr(screen, "key is ") + strlen("key is "));
    ASSERT_HAS(visitor_type(person, "password"), "connect with TLS");
    visitor_type(person, "logout");
    ASSERT_HAS(visitor_type(person, "login ann"), "Play key");
    ASSERT_HAS(visitor_type(person, "my password"), "not encrypted");
    for (char *at = key; *at; at++)
        *at = (char)(*at == '-' ? ' ' : toupper(*at));
    ASSERT_HAS(visitor_type(person, FORMAT("login ann %s", key)), "Welcome back");
}

TEST(a_key_plays_and_nothing_more_where_there_is_a_password)
{
    Stage *stage = stage_create();
    Visitor *owner = with_tls(stage);
    ASSERT_REFUSED(visitor_ask(owner, "{'op':'register','name':'ann'}"), "bad_request");
    visitor_ask(owner, "{'op':'register','name':'ann','password':'right one'}");
    const char *key = json_text(prove(owner, "key", "right one"), "key");
    ASSERT_REFUSED(login(in_the_clear(stage), "right one"), "cleartext");

    for (int encrypted = 0; encrypted <= 1; encrypted++) {
        Visitor *holder = encrypted ? with_tls(stage) : in_the_clear(stage);
        ASSERT_JSON(login(holder, key), "ok", "true");
        ASSERT_JSON(visitor_ask(holder, "{'op':'new','game':'rogue'}"), "ok", "true");
        ASSERT_REFUSED(visitor_ask(holder, "{'op':'export'}"), "password_required");
        ASSERT_REFUSED(visitor_ask(holder, "{'op':'revoke','number':1}"), "password_required");
        const char *code = encrypted ? "bad_credentials" : "password_required";
        ASSERT_REFUSED(prove(holder, "delete", key), code);
        ASSERT_REFUSED(prove(holder, "key", key), code);
        ASSERT_REFUSED(prove(holder, "token", key), code);
        ASSERT_REFUSED(
            visitor_ask(holder, "{'op':'password','password':'%s','new_password':'mine now'}", key),
            encrypted ? code : "cleartext");
    }
    owner = with_tls(stage);
    login(owner, "right one");
    ASSERT_JSON(visitor_ask(owner, "{'op':'export'}"), "ok", "true");
    prove(owner, "key", "right one");
    ASSERT_REFUSED(login(in_the_clear(stage), key), "bad_credentials");
}

TEST(without_a_password_the_key_owns_the_account_until_one_is_set)
{
    Stage *stage = stage_create();
    Visitor *ann = in_the_clear(stage);
    ASSERT_HAS(visitor_take(ann), "\"passwords\":false");
    const char *first = json_text(visitor_ask(ann, "{'op':'register','name':'ann'}"), "key");
    const char *key = json_text(prove(ann, "key", first), "key");
    ASSERT_REFUSED(login(in_the_clear(stage), first), "bad_credentials");
    ASSERT_REFUSED(login(with_tls(stage), ""), "bad_credentials");
    ASSERT_JSON(login(ann = with_tls(stage), key), "ok", "true");
    ASSERT_JSON(visitor_ask(ann, "{'op':'export'}"), "ok", "true");
    const char *token = json_text(prove(ann, "token", key), "token");
    visitor_ask(ann, "{'op':'password','password':'%s','new_password':'right one'}", key);
    ASSERT_REFUSED(prove(ann, "delete", key), "bad_credentials");
    ASSERT_JSON(login(ann = in_the_clear(stage), token), "ok", "true");
    ASSERT_REFUSED(prove(ann, "delete", key), "password_required");
    ASSERT_JSON(login(with_tls(stage), "right one"), "ok", "true");
}

TEST(a_password_that_looks_like_a_key_is_still_a_password)
{
    Stage *stage = stage_create();
    const char *request = "{'op':'register','name':'ann','password':'bcdf-ghjk-mnpq-rstv'}";
    ASSERT_REFUSED(visitor_ask(in_the_clear(stage), "%s", request), "cleartext");
    visitor_ask(with_tls(stage), "%s", request);
    ASSERT_REFUSED(login(in_the_clear(stage), "bcdf-ghjk-mnpq-rstv"), "bad_credentials");
    ASSERT_JSON(login(with_tls(stage), "bcdf-ghjk-mnpq-rstv"), "ok", "true");
    stage->arcade.limits.allow_cleartext_login = true;
    ASSERT_JSON(login(in_the_clear(stage), "bcdf-ghjk-mnpq-rstv"), "ok", "true");
}
