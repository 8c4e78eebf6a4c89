// Seeded clients do everything at random. No room may get stuck, and no secret may show.
#include "protocol/audience.h"
#include "server/rooms/room.h"
#include "tests/support/sim.h"

enum { CLIENTS = 7, STEPS = 2500, SEEDS = 4 };

static const char *any_move(const SimClient *client, Random *random)
{
    static const char *const actions[] = {"attack", "special", "heal", "next",
                                          "sell",   "attack",  "next"};
    const Match *match = sim_match(client);
    const char *game = match ? games[match->game]->name : "";
    return strcmp(game, "hangman") == 0 ? FORMAT("%c", 'a' + (int)random_below(random, 26))
           : strcmp(game, "rogue") == 0
               ? actions[random_below(random, COUNT_OF(actions))]
               : FORMAT("%u%u%u", 1 + random_below(random, 2), 3 + random_below(random, 2),
                        5 + random_below(random, 2));
}

static const char *any_request(Sim *sim, SimClient **all, const SimClient *client, Random *random)
{
    static const char *const bare[] = {"start",  "start", "start", "start",  "rematch",
                                       "bot",    "look",  "leave", "resign", "replay",
                                       "export", "lobby", "who",   "rooms",  "logout"};
    const Room *room = sim->app.rooms.by_code;
    for (uint32_t skip = random_below(random, 3); room && room->hh.next && skip--;)
        room = room->hh.next;
    const SimClient *other = all[random_below(random, CLIENTS)];
    const char *name = FORMAT("%s", other->gone || !other->session.player
                                        ? "nobody"
                                        : player_shown_name(other->session.player).text);
    const char *game = games[random_below(random, (uint32_t)game_count)]->name,
               *code = room ? room->code : "none";
    uint32_t roll = random_below(
        random,
        client->session.player && place_game_in_play(client->session.player) >= 0 ? 160 : 32);
    return roll < COUNT_OF(bare) ? FORMAT("{'op':'%s'}", bare[roll])
           : roll < 22           ? FORMAT("{'op':'join','room':'%s'}", code)
           : roll < 24           ? FORMAT("{'op':'watch','room':'%s'}", roll % 2 ? code : name)
           : roll < 26
               ? FORMAT("{'op':'create','game':'%s'%s}", game, roll % 2 ? ",'mode':'race'" : "")
           : roll == 26 ? FORMAT("{'op':'queue','game':'%s'}", game)
           : roll == 27 ? FORMAT("{'op':'kick','name':'%s'}", name)
           : roll == 28 ? FORMAT("{'op':'challenge','name':'%s','game':'%s'}", name, game)
           : roll == 29 ? "{'op':'spectators','allowed':true}"
           : roll == 30 ? "{'op':'say','text':'hello'}"
                        : FORMAT("{'op':'move','move':'%s'}", any_move(client, random));
}

// Whatever is said of a match that is still running holds no secret, key or rival's race move.
static int check_line(const Sim *sim, const char *line)
{
    const cJSON *json = json_traffic(json_parse(line)), *view = json_at(json, "view"), *event;
    const cJSON *id = json_at(view ? view : json, "match");
    for (const Room *room = sim->app.rooms.by_code; room; room = room->hh.next) {
        if (!room_is_playing(room))
            continue;
        Buffer key = {0};
        buffer_append_hex(&key, &room->match->key, sizeof(Key));
        ASSERT_LACKS(line, test_keep(buffer_string(&key)));
        if (!id || match_id_of(id->valuestring) != room->match->id)
            continue;
        REQUIRE(view && !json_at(view, "word") && !json_at(view, "secret") &&
                (json_at(view, "seat") || !json_at(view, "own_secret")));
        const cJSON *events = json_at(json, json_at(json, "events") ? "events" : "history");
        cJSON_ArrayForEach (event, events)
            if (room->rules->mode == MODE_RACE &&
                (json_at(event, "guess") || json_at(event, "letter")))
                REQUIRE(json_int(event, "seat") == json_int(view, "seat"));
    }
    return test_count(line, "\"ev\":\"placed\"");
}

TEST_EACH(nothing_gets_stuck_and_no_secret_shows, SEEDS)
{
    Sim *sim = sim_create();
    Key key = random_key_from_seed("commotion");
    Random random = random_stream(&key, 0, (uint32_t)round);
    SimClient *all[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        all[i] = sim_connect(sim, i ? AUDIENCE_JSON : AUDIENCE_PERSON);
    int outcomes = 0;
    for (int step = 0; step < STEPS; step++) {
        uint32_t who = 1 + random_below(&random, CLIENTS - 1), roll = random_below(&random, 100);
        if (roll < 2 || all[who]->gone) {
            sim_disconnect(all[who]);
            // The same few names come back, which takes them over from whoever has them.
            all[who] = random_below(&random, 3)
                           ? sim_connect_account(sim, FORMAT("p%u", random_below(&random, 5)))
                           : sim_connect(sim, AUDIENCE_JSON);
        } else if (roll < 8) {
            sim_pass(sim, roll == 2 ? 45000 : 1500);
        } else {
            sim_send(all[who], any_request(sim, all, all[who], &random));
        }
        if (step % 20 == 0 && sim->app.rooms.by_code) // one client reads it all as text
            sim_send(all[0],
                     FORMAT("%s %s", step % 40 ? "watch" : "join", sim->app.rooms.by_code->code));
        sim_settle(sim);
        all[0]->received.length = 0;
        for (int i = 1; i < CLIENTS; i++)
            for (char *lines = all[i]->received.length ? (char *)sim_take(all[i]) : NULL;
                 lines && *lines;)
                outcomes += check_line(sim, strsep(&lines, "\n"));
    }
    ck_assert_int_gt(outcomes, 50);
    // Clocks and house bots must end every match, long before its room would expire.
    sim_pass(sim, ROOM_LONGEST_MATCH_MS / 6);
    for (const Room *room = sim->app.rooms.by_code; room; room = room->hh.next)
        ck_assert(!room_is_playing(room));
    sim_pass(sim, ROOM_IDLE_MS);
    ck_assert_ptr_null(sim->app.rooms.by_code);
}
