#include <math.h>

#include "server/rooms/room.h"
#include "tests/unit/chaos.h"

void chaos_check_line(const Chaos *chaos, Actor *actor, const char *line)
{
    if (!strstr(line, "\"view\":") && !strstr(line, "race_decided"))
        return;
    const cJSON *message = json_parse(line), *view = json_at(message, "view");
    const char *outcome = view ? json_text(view, "status") : json_text(message, "outcome");
    if (strcmp(outcome, "playing") == 0) {
        CHAOS_REQUIRE(
            chaos, !json_at(view, "secret") && !json_at(view, "word") && !strstr(line, "\"key\":"),
            "%s", line);
        return;
    }
    // Only the message that ends a seat's match waits for the store.
    bool ends = view ? strstr(line, "\"ev\":\"over\"") != NULL : strcmp(outcome, "void") != 0;
    bool sat_out = json_at(view, "room") && !json_at(view, "seat");
    if (!ends || sat_out || json_at(message, "saved"))
        return;
    ShownResult *shown = BUFFER_PUSH(&actor->saved, ShownResult);
    SET_STRING(shown->match, json_text(view ? view : message, "match"));
    SET_STRING(shown->outcome, outcome);
}

static void check_saved_results(const Chaos *chaos, const Actor *actor, const cJSON *history)
{
    const char *text = json_print(history);
    const cJSON *item;
    cJSON_ArrayForEach (item, history)
        CHAOS_REQUIRE(chaos, test_count(text, FORMAT("\"%s\"", json_text(item, "match"))) == 1,
                      "%s has %s twice", actor->name, json_text(item, "match"));
    BUFFER_EACH (&actor->saved, ShownResult, shown) {
        int count = 0;
        cJSON_ArrayForEach (item, history)
            count += strcmp(json_text(item, "match"), shown->match) == 0 &&
                     strcmp(json_text(item, "outcome"), shown->outcome) == 0;
        CHAOS_REQUIRE(chaos, count == 1, "%s has %s %s", actor->name, shown->outcome, shown->match);
    }
}

static void check_counters(const Chaos *chaos, const cJSON *stats, const cJSON *history)
{
    const cJSON *standing, *item;
    long solo_wins = 0;
    cJSON_ArrayForEach (standing, json_at(stats, "standings")) {
        long played = 0, won = 0;
        cJSON_ArrayForEach (item, history) {
            if (strcmp(json_text(item, "game"), json_text(standing, "game")) != 0)
                continue;
            bool is_solo = strcmp(json_text(item, "mode"), "solo") == 0,
                 is_won = strcmp(json_text(item, "outcome"), "won") == 0;
            played += !is_solo;
            *(is_solo ? &solo_wins : &won) += is_won;
        }
        CHAOS_REQUIRE(chaos,
                      json_int(standing, "together_played") == played &&
                          json_int(standing, "together_won") == won,
                      "%s has played %ld and won %ld: %s", json_text(stats, "name"), played, won,
                      json_print(standing));
    }
    CHAOS_REQUIRE(chaos, json_int(stats, "stats.baseball.won") == solo_wins, "%s",
                  json_text(stats, "name"));
}

// The oldest duel at or above `*place`, which moves to it; or NULL.
static const cJSON *next_duel(const cJSON *history, int *place)
{
    for (; *place >= 0; --*place) {
        const cJSON *item = cJSON_GetArrayItem(history, *place);
        if (strcmp(json_text(item, "mode"), "duel") == 0)
            return item;
    }
    return NULL;
}

static bool was_played_out(const cJSON *replay)
{
    int moves[2] = {0};
    const cJSON *move;
    cJSON_ArrayForEach (move, json_at(replay, "moves")) {
        int seat = move->valuestring[0] - '0';
        if (move->valuestring[1] != ' ' && moves[seat] < 2)
            return false;
        moves[seat] += move->valuestring[1] == ' ';
    }
    return strcmp(json_text(replay, "events.-1.outcome"), "lost") != 0;
}

static Status status_of(const cJSON *item)
{
    Status status = STATUS_WON;
    while (strcmp(status_names[status], json_text(item, "outcome")) != 0)
        status++;
    return status;
}

// Takes the duels in an order that fits both players' histories.
static void recompute_ratings(SimClient *reader, const cJSON *const *histories, Rating *ratings,
                              int32_t today)
{
    int places[ACCOUNTS], pairs[ACCOUNTS][ACCOUNTS] = {0};
    for (int i = 0; i < ACCOUNTS; i++)
        places[i] = cJSON_GetArraySize(histories[i]) - 1;
    for (int pair = 0; pair < ACCOUNTS * ACCOUNTS; pair++) {
        int one = pair / ACCOUNTS, other = pair % ACCOUNTS;
        const cJSON *own = next_duel(histories[one], &places[one]),
                    *theirs = next_duel(histories[other], &places[other]);
        if (one >= other || !own || !theirs ||
            strcmp(json_text(own, "match"), json_text(theirs, "match")) != 0)
            continue;
        if (was_played_out(
                sim_ask(reader, "{'op':'replay','match':'%s'}", json_text(own, "match"))) &&
            pairs[one][other]++ < RATED_PAIR_A_DAY) {
            Glicko before = rating_glicko(&ratings[one], today);
            rating_update(&ratings[one], other + 1, rating_glicko(&ratings[other], today),
                          status_of(own), today);
            rating_update(&ratings[other], one + 1, before, status_of(theirs), today);
        }
        places[one]--, places[other]--;
        pair = -1;
    }
}

void chaos_check_end(const Chaos *chaos)
{
    SimClient *readers[NODES];
    for (int i = 0; i < NODES; i++) {
        const Room *room = chaos->nodes[i]->app.rooms.by_code;
        CHAOS_REQUIRE(chaos, !room, "room %s has not ended", room->code);
        readers[i] = sim_connect(chaos->nodes[i], AUDIENCE_JSON);
    }
    const cJSON *histories[ACCOUNTS], *stats[ACCOUNTS];
    for (int i = 0; i < ACCOUNTS; i++) {
        const Actor *actor = &chaos->actors[i];
        histories[i] =
            json_at(sim_ask(readers[0], "{'op':'history','name':'%s'}", actor->name), "matches");
        for (int node = 0; node < NODES; node++) {
            const cJSON *theirs = sim_ask(readers[node], "{'op':'stats','name':'%s'}", actor->name);
            CHAOS_REQUIRE(chaos, !node || cJSON_Compare(theirs, stats[i], true), "%s and %s",
                          json_print(json_at(theirs, "standings")),
                          json_print(json_at(stats[i], "standings")));
            stats[i] = theirs;
        }
        check_saved_results(chaos, actor, histories[i]);
        check_counters(chaos, stats[i], histories[i]);
    }
    Rating ratings[ACCOUNTS] = {0};
    int32_t today = runtime_today(&chaos->nodes[0]->app.runtime);
    recompute_ratings(readers[0], histories, ratings, today);
    for (int i = 0; i < ACCOUNTS; i++) {
        const cJSON *given = json_at(stats[i], "standings.1.rating");
        long due = ratings[i].played ? lround(rating_glicko(&ratings[i], today).rating) : 0;
        CHAOS_REQUIRE(chaos, (given ? given->valueint : 0) == due, "%s should have %ld, and has %s",
                      chaos->actors[i].name, due, json_print(given));
    }
}
