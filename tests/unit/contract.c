// What every registered game must do, under seeded random play.
#include "protocol/bind.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "protocol/render.h"
#include "server/match/match_view.h"
#include "tests/support/fixture.h"

enum { SEEDS = 12, MOST_CHECKED_TURNS = 60 };

static const char *random_options(const Game *game, Random *random)
{
    const char *words = "";
    FIELD_EACH (game->options, field) {
        uint32_t choices = 0;
        while (field->names && field->names[choices])
            choices++;
        const char *value =
            field->type == FIELD_BOOL ? (random_below(random, 2) ? "on" : "off")
            : choices
                ? field->names[random_below(random, choices)]
                : FORMAT("%d",
                         (int)(field->min +
                               random_below(random, (uint32_t)(field->max - field->min + 1))));
        words = FORMAT("%s %s=%s", words, field->name, value);
    }
    return words;
}

// A listed move if the view lists any, and otherwise digits; now and then nonsense.
static const char *random_move(const cJSON *view, Random *random)
{
    static const char *const nonsense[] = {
        "", " ", "가", "%s%n", "solve", "a\tb", "00000000000000000000000000000000000000"};
    const cJSON *legal = json_at(view, "legal");
    if (random_below(random, 8) == 0)
        return nonsense[random_below(random, COUNT_OF(nonsense))];
    if (legal)
        return cJSON_GetArrayItem(legal,
                                  (int)random_below(random, (uint32_t)cJSON_GetArraySize(legal)))
            ->valuestring;
    return FORMAT(
        "%u", random_below(random, (uint32_t[]){10, 1000, 10000, 100000}[random_below(random, 4)]));
}

static void check_screens(const Match *match, size_t offset)
{
    GameScratch scratch;
    for (size_t i = 0; i < 2; i++) {
        const Language *language = languages_find(&fixture_content()->languages, i ? "ko" : "en");
        Buffer screen = {0};
        Events events = events_since(&match->events, offset);
        EVENT_EACH (events, event)
            render_lines(&screen, &(Screen){language, .color = true},
                         (Value){event->message, event->object});
        render_lines(&screen, &(Screen){language, .color = true}, match_view(match, 0, &scratch));
        test_fits_screen(buffer_string(&screen));
        buffer_fini(&screen);
    }
}

static void check_state_survives_json(const Match *match)
{
    const Message *state = games[match->game]->state;
    Buffer first = {0};
    json_write_object(&first, state, match->state, JSON_FOR_STORE);
    Match *copy = test_keep(memory_copy(match, sizeof *match + state->size));
    REQUIRE(
        bind_json(state, copy->state, json_read(first.data, first.length), NULL, &(Refusal){0}));
    REQUIRE(cJSON_Compare(fixture_view(match), fixture_view(copy), true));
    json_read_release();
    buffer_fini(&first);
}

// Plays one match, and returns all that a player was told before the last move.
static const char *play_match(Match *match, int seed)
{
    const Game *game = games[match->game];
    Key key = random_key_from_seed(FORMAT("moves %d", seed));
    Random random = random_stream(&key, 0, 0);
    Buffer told = {0};
    for (int tries = 0; match->status == STATUS_PLAYING; tries++) {
        REQUIRE(tries < 10000);
        const cJSON *view = fixture_view(match);
        buffer_append_string(&told, json_print(view));
        const void *before = test_keep(memory_copy(match->state, game->state->size));
        size_t offset = match->events.length;
        int32_t turn = match->turn;
        if (turn == MOST_CHECKED_TURNS) {
            match_resign(match, 0, "resigned");
        } else if (*fixture_move(match, random_move(view, &random))) {
            REQUIRE(memcmp(before, match->state, game->state->size) == 0 &&
                    match->events.length == offset && match->turn == turn);
            continue;
        }
        check_screens(match, offset);
        check_state_survives_json(match);
    }
    return test_keep(buffer_string(&told));
}

TEST_EACH(random_play_keeps_the_contract, game_count)
{
    const Game *game = games[round];
    for (int seed = 0; seed < SEEDS; seed++) {
        Key key = random_key_from_seed(FORMAT("options %d", seed));
        Random random = random_stream(&key, 0, 0);
        const char *options = random_options(game, &random);
        Match *match = fixture_match(game->name, options, seed),
              *twin = fixture_match(game->name, options, seed);
        check_screens(match, 0);
        const char *told = play_match(match, seed);
        REQUIRE(strcmp(told, play_match(twin, seed)) == 0);
        const cJSON *events = fixture_events(match, 0), *view = fixture_view(match), *member;
        REQUIRE(cJSON_Compare(events, fixture_events(twin, 0), true));
        ASSERT_JSON(events, "0.ev", "'started'");
        ASSERT_JSON(events, "-1.outcome", "'%s'", json_text(view, "status"));
        ck_assert_int_eq(test_count(json_print(events), "\"ev\":\"over\""), 1);
        // A text that only the last view has is the secret: no live view may have held it.
        cJSON_ArrayForEach (member, view)
            if (member->valuestring &&
                (!strcmp(member->string, "word") || !strcmp(member->string, "secret")))
                ASSERT_LACKS(told, json_print(member));
    }
}

TEST_EACH(a_game_fits_the_room_that_the_core_gives_it, game_count)
{
    const Game *game = games[round];
    ck_assert_uint_le(MAX(game->options->size, MAX(game->view->size, game->stats->size)),
                      sizeof(GameScratch));
    ck_assert_uint_le(strlen(game->name), GAME_LONGEST_NAME);
    ck_assert_ptr_nonnull(game->arena.unit);
    for (const Message *const *event = game->events; *event; event++)
        FIELD_EACH (*event, field)
            ck_assert_msg(field->type <= FIELD_CHARS || field->type == FIELD_KEY ||
                              field->type == FIELD_OBJECT || field->type == FIELD_ARRAY,
                          "%s holds a pointer", field->name);
}
