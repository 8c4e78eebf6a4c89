#include "tests/support/sim_play.h"

const char *sim_secret(const SimClient *client)
{
    const Match *match = sim_match(client);
    return FORMAT("%s", games[match->game]->answer(
                            match->seats > 1 ? match_seat_state(match, 0).object : match->state));
}

const cJSON *sim_win_in(SimClient *client, int tries)
{
    const char *secret = sim_secret(client);
    while (--tries)
        MOVE(client, strcmp(secret, "123") ? "123" : "456");
    return MOVE(client, secret);
}

void sim_pair(Sim *sim, SimClient *one, SimClient *other, const char *game)
{
    REQUIRE(json_bool(sim_ask(one, "{'op':'queue','game':'%s'}", game), "ok"));
    REQUIRE(json_bool(sim_ask(other, "{'op':'queue','game':'%s'}", game), "ok"));
    while (!place_view(one->session.player).seated)
        sim_pass(sim, 1000);
}

void sim_duel(Sim *sim, SimClient *winner, SimClient *loser)
{
    sim_pair(sim, winner, loser, "baseball");
    MOVE(winner, "123");
    MOVE(loser, "456");
    while (place_view(winner->session.player).seated) {
        MOVE(winner, "456");
        MOVE(loser, "789");
    }
}

const char *sim_room(SimClient *host, SimClient *other, const char *game, const char *mode)
{
    const char *code =
        json_text(sim_ask(host, "{'op':'create','game':'%s','mode':'%s'}", game, mode), "room");
    sim_ask(other, "{'op':'join','room':'%s'}", code);
    return code;
}
