#include "tests/support/witness.h"

#include <sys/socket.h>

Witness witness_register(const Server *server, int number)
{
    Witness witness = {FORMAT("bot%d", number), .shown = (cJSON *)json_parse("{}"),
                       .stored = (cJSON *)json_parse("{}"), .seen = (cJSON *)json_parse("{}")};
    client_close(bot_register(server, witness.name));
    return witness;
}

static int count_events(const cJSON *events, const char *name, const char *field)
{
    int total = 0;
    const cJSON *event;
    cJSON_ArrayForEach (event, events)
        if (strcmp(json_text(event, "ev"), name) == 0)
            total += field ? (int)json_int(event, field) : 1;
    return total;
}

static const char *position_of(const cJSON *view)
{
    return FORMAT("%s@%ld", json_text(view, "match"), json_int(view, "turn"));
}

void witness_audit(Witness *witness, const Server *server)
{
    Client *bot = witness->client = bot_connect(server);
    const cJSON *login =
                    OK(bot, "{'op':'login','name':'%s','password':'" PASSWORD "'}", witness->name),
                *item;
    ASSERT_JSON(login, "set_aside", "(missing)");
    const cJSON *history = json_at(OK(bot, "{'op':'history'}"), "matches");
    cJSON_ArrayForEach (item, history) {
        const char *match = json_text(item, "match");
        if (!json_at(witness->stored, match))
            cJSON_AddItemToObject(
                witness->stored, match,
                cJSON_Duplicate(json_at(OK(bot, "{'op':'replay','match':'%s'}", match), "events"),
                                true));
    }
    cJSON_ArrayForEach (item, witness->shown)
        REQUIRE(strcmp(json_text(json_at(witness->stored, item->string), "-1.outcome"),
                       item->valuestring) == 0);
    while (witness->shown->child)
        cJSON_DeleteItemFromArray(witness->shown, 0);

    cJSON *all = cJSON_Duplicate(witness->stored, true);
    witness->view = NULL;
    cJSON_ArrayForEach (item, json_at(login, "matches")) {
        const char *match = json_text(item, "match");
        const cJSON *seen = json_at(witness->seen, position_of(item));
        REQUIRE(!json_at(all, match) && (!seen || cJSON_Compare(seen, item, true)));
        cJSON_AddItemToObject(
            all, match,
            cJSON_Duplicate(json_at(OK(bot, "{'op':'look','match':'%s'}", match), "history"),
                            true));
        witness->view = item;
    }
    int battles = 0, gained = 0;
    cJSON_ArrayForEach (item, all) {
        battles += count_events(item, "fought", NULL);
        gained += count_events(item, "gained", "amount");
    }
    const cJSON *stats = json_at(OK(bot, "{'op':'stats'}"), "stats");
    cJSON_ArrayForEach (item, json_at(stats, "rogue.gained"))
        gained -= item->valueint;
    ck_assert_int_eq(json_int(stats, "hangman.played") + json_int(stats, "rogue.runs"),
                     cJSON_GetArraySize(all));
    ck_assert_int_eq(json_int(stats, "rogue.battles"), battles);
    ck_assert_int_eq(gained, 0);
    cJSON_Delete(all);
    while (witness->seen->child)
        cJSON_DeleteItemFromArray(witness->seen, 0);
}

void witness_send(const Witness *witness, Random *random)
{
    const char *request = witness->view ? FORMAT("{\"op\":\"move\",\"move\":\"%s\"}\n",
                                                 bot_choose(witness->view, NULL))
                                        : FORMAT("{\"op\":\"new\",\"game\":\"%s\"}\n",
                                                 random_below(random, 4) ? "hangman" : "rogue");
    send(witness->client->socket, request, strlen(request), MSG_NOSIGNAL);
}

bool witness_take_reply(Witness *witness)
{
    const char *line = client_try_until(witness->client, "\n");
    if (!line)
        return false;
    const cJSON *reply = bot_accepted(json_parse(line)), *view = json_at(reply, "view");
    bool playing = strcmp(json_text(view, "status"), "playing") == 0;
    if (!playing && (witness->trusts_unsaved || !json_at(reply, "saved")))
        cJSON_AddStringToObject(witness->shown, json_text(view, "match"),
                                json_text(view, "status"));
    cJSON_AddItemToObject(witness->seen, position_of(view), cJSON_Duplicate(view, true));
    witness->view = playing ? view : NULL;
    return true;
}
