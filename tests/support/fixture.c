#include "tests/support/fixture.h"

#include "protocol/json_write.h"
#include "server/app/registry.h"
#include "server/match/match_view.h"

static void destroy_content(void *content)
{
    content_release(content);
}

static void destroy_match(void *match)
{
    match_destroy(match);
}

const Content *fixture_load(const char *overrides, const char **faults)
{
    Report report = {0};
    Content *content =
        content_load(SOURCE_ROOT "/data", overrides, registry_text_messages(), &report);
    if (faults)
        *faults = FORMAT("%s", buffer_string(&report.faults));
    else if (!content)
        test_fail(__FILE__, __LINE__, "faulty data:", buffer_string(&report.faults));
    report_fini(&report);
    if (content)
        test_defer(destroy_content, content);
    return content;
}

const Content *fixture_content(void)
{
    static const Content *content;
    return content ? content : (content = fixture_load(NULL, NULL));
}

Match *fixture_match(const char *game, const char *options, int seed)
{
    GameScratch bound;
    MatchPlan plan = {.id = match_id_before_first(1) + 1,
                      .game = game_find(game),
                      .options = &bound,
                      .key = random_key_from_seed(FORMAT("%d", seed))};
    plan.data = &fixture_content()->games[plan.game];
    REQUIRE(bind_arguments(games[plan.game]->options, &bound,
                           (Arguments){.words = FORMAT("%s", options)}, &(Refusal){0}));
    Match *match = match_create(&plan);
    test_defer(destroy_match, match);
    return match;
}

const char *fixture_move(Match *match, const char *move)
{
    Refusal refusal;
    return match_move(match, 0, move, &refusal) ? "" : refusal.kind->name;
}

const cJSON *fixture_view(const Match *match)
{
    GameScratch scratch;
    Value view = match_view(match, 0, &scratch);
    Buffer json = {0};
    json_write_object(&json, view.message, view.object, JSON_FOR_WIRE);
    return json_parse(test_keep(buffer_string(&json)));
}

const cJSON *fixture_events(const Match *match, size_t offset)
{
    Buffer json = {0};
    json_write_events(&json, events_since(&match->events, offset), JSON_FOR_WIRE);
    return json_parse(test_keep(buffer_string(&json)));
}
