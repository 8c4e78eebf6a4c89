#include <stdlib.h>

#include "tests/bench/load.h"

// A pipelined client cannot wait for answers, so its matches are a start, four guesses and a
// resignation: as many requests as the average win takes.
enum { BLIND_GUESSES = 4, RESIGN_STEP = BLIND_GUESSES + 1, SCORES = 16 };

const char *workload_argument;
uint64_t matches_finished;

static char numbers[SECRETS][4];
static uint64_t consistent[SECRETS][SCORES][(SECRETS + 63) / 64];

void workloads_init(void)
{
    int count = 0;
    for (int n = 123; n <= 987; n++) {
        int a = n / 100, b = n / 10 % 10, c = n % 10;
        if (b && c && a != b && b != c && a != c)
            memcpy(numbers[count++], (char[]){(char)('0' + a), (char)('0' + b), (char)('0' + c), 0},
                   4);
    }
    for (int guess = 0; guess < SECRETS; guess++) {
        for (int secret = 0; secret < SECRETS; secret++) {
            int score = 0;
            for (int i = 0; i < 3; i++)
                score += numbers[guess][i] == numbers[secret][i]
                             ? 4
                             : strchr(numbers[secret], numbers[guess][i]) != NULL;
            consistent[guess][score][secret / 64] |= UINT64_C(1) << secret % 64;
        }
    }
}

static const char *after(const char *text, const char *mark)
{
    const char *at = strstr(text, mark);
    return at ? at + strlen(mark) : NULL;
}

static int first_candidate(const Client *client)
{
    for (size_t i = 0; i < COUNT_OF(client->candidates); i++)
        if (client->candidates[i])
            return (int)i * 64 + __builtin_ctzll(client->candidates[i]);
    return -1;
}

// Leaves the slot at step 0 to start, with a guess, or with guess -1 to resign.
static void plan_baseball(Client *client, Slot *slot)
{
    bool blind = client->depth > 1;
    if (blind ? client->next_step > RESIGN_STEP : client->over)
        client->next_step = 0;
    slot->step = client->next_step++;
    slot->guess = !blind                      ? first_candidate(client)
                  : slot->step == RESIGN_STEP ? -1
                                              : slot->id * 37 % SECRETS;
}

static bool begin_baseball(Client *client)
{
    client->over = false;
    memset(client->candidates, 0xff, sizeof client->candidates);
    return true;
}

// Every score must leave some secret possible.
static bool narrow(Client *client, const Slot *slot, const char *strikes, const char *balls)
{
    int score = strikes && balls ? (*strikes - '0') * 4 + (*balls - '0') : -1;
    for (size_t i = 0; score >= 0 && score < SCORES && i < COUNT_OF(client->candidates); i++)
        client->candidates[i] &= consistent[slot->guess][score][i];
    return score >= 0 && score < SCORES && first_candidate(client) >= 0;
}

// And the secret shown at the end must fit them all.
static bool end_baseball(Client *client, const char *secret)
{
    client->over = true;
    matches_finished++;
    int low = 0;
    for (int step = 256; secret && step; step /= 2)
        if (low + step < SECRETS && memcmp(numbers[low + step], secret, 3) <= 0)
            low += step;
    return secret && client->candidates[low / 64] >> low % 64 & 1;
}

static void open_request(Client *client, const Slot *slot, const char *rest)
{
    buffer_append_string(&client->out, "{\"id\":");
    buffer_append_int(&client->out, slot->id);
    buffer_append_string(&client->out, rest);
}

static const char *after_id(const Slot *slot, const char *reply)
{
    char *rest;
    return strncmp(reply, "{\"id\":", 6) == 0 && strtol(reply + 6, &rest, 10) == slot->id ? rest
                                                                                          : "";
}

static bool is_accepted(const Slot *slot, const char *reply)
{
    return strncmp(after_id(slot, reply), ",\"ok\":true", 10) == 0;
}

static void ask_baseball(Client *client, Slot *slot)
{
    plan_baseball(client, slot);
    if (slot->step == 0) {
        open_request(client, slot, ",\"op\":\"new\",\"game\":\"baseball\"}\n");
    } else if (slot->guess < 0) {
        open_request(client, slot, ",\"op\":\"resign\"}\n");
    } else {
        open_request(client, slot, ",\"op\":\"move\",\"move\":\"");
        buffer_append(&client->out, numbers[slot->guess], 3);
        buffer_append_string(&client->out, "\"}\n");
    }
}

static bool check_baseball(Client *client, Slot *slot, const char *reply)
{
    if (slot->step > 0 && client->over) // a blind guess has won
        return strstr(after_id(slot, reply), "game_over");
    if (!is_accepted(slot, reply) || strstr(reply, "\"saved\":false"))
        return false;
    if (slot->step == 0)
        return begin_baseball(client);
    const char *strikes = after(reply, "\"strikes\":");
    if (slot->guess >= 0 && !narrow(client, slot, strikes, after(reply, "\"balls\":")))
        return false;
    return (slot->guess >= 0 && *strikes != '3') ||
           end_baseball(client, after(reply, "\"secret\":\""));
}

static void ask_echo(Client *client, Slot *slot)
{
    open_request(client, slot, ",\"op\":\"move\",\"move\":\"123\"}\n");
}

static bool check_echo(Client *client, Slot *slot, const char *reply)
{
    (void)client;
    return strcmp(after_id(slot, reply), ",\"op\":\"move\",\"move\":\"123\"}") == 0;
}

// The script keeps a match for each key, and starts the next one itself.
static void ask_redis(Client *client, Slot *slot)
{
    buffer_append_string(&client->out, "*6\r\n$7\r\nEVALSHA\r\n$40\r\n");
    buffer_append_string(&client->out, workload_argument);
    buffer_append_string(&client->out, "\r\n$1\r\n1\r\n$6\r\n");
    buffer_append_int(&client->out, 100000 + client->number);
    buffer_append_string(&client->out, "\r\n$7\r\n");
    buffer_append_int(&client->out, 1000000 + slot->id);
    buffer_append_string(&client->out, "\r\n$3\r\n");
    buffer_append(&client->out, numbers[slot->id * 37 % SECRETS], 3);
    buffer_append_string(&client->out, "\r\n");
}

static bool check_redis(Client *client, Slot *slot, const char *reply)
{
    (void)client;
    const char *id = after(reply, "\"id\":");
    matches_finished += !strstr(reply, "playing");
    return id && strtol(id, NULL, 10) == 1000000 + slot->id && strstr(reply, "\"strikes\":");
}

static void ask_text(Client *client, Slot *slot)
{
    plan_baseball(client, slot);
    buffer_append_string(&client->out, slot->step == 0   ? "baseball"
                                       : slot->guess < 0 ? "resign"
                                                         : numbers[slot->guess]);
    buffer_append_string(&client->out, "\r\n");
}

static bool check_text(Client *client, Slot *slot, const char *reply)
{
    if (slot->step == 0)
        return strstr(reply, "The secret is") && begin_baseball(client);
    if (client->over)
        return strstr(reply, "lobby");
    const char *strikes = strstr(reply, " strike"), *balls = strstr(reply, " ball");
    if (slot->guess >= 0 && !(strikes && balls && narrow(client, slot, strikes - 1, balls - 1)))
        return false;
    if (slot->guess >= 0 && strikes[-1] != '3')
        return true;
    return end_baseball(client, after(reply, "was \x1b[1m"));
}

// In the other games each slot plays a match of its own, by name.
static void ask_named(Client *client, Slot *slot, const char *start)
{
    if (slot->step == 0) {
        open_request(client, slot, start);
        return;
    }
    open_request(client, slot, ",\"op\":\"move\",\"match\":\"");
    buffer_append_string(&client->out, slot->match);
    buffer_append_string(&client->out, "\",\"move\":\"");
    buffer_append_string(&client->out, slot->move);
    buffer_append_string(&client->out, "\"}\n");
}

static void ask_hangman(Client *client, Slot *slot)
{
    if (slot->step)
        SET_STRING(slot->move, ((char[]){"eiatrnoslcupdmhgybfvwkxzqj"[slot->step - 1], '\0'}));
    ask_named(client, slot, ",\"op\":\"new\",\"game\":\"hangman\"}\n");
}

static void ask_rogue(Client *client, Slot *slot)
{
    ask_named(client, slot, ",\"op\":\"new\",\"game\":\"rogue\"}\n");
}

static void copy_until_quote(char *target, size_t size, const char *text)
{
    memory_set_string(target, text ? MIN(size, strcspn(text, "\"") + 1) : 1, text ? text : "");
}

static bool check_named(Client *client, Slot *slot, const char *reply)
{
    (void)client;
    const char *view = strstr(reply, "\"view\":"), *turn = view ? after(view, "\"turn\":") : NULL;
    if (!is_accepted(slot, reply) || !turn || strtol(turn, NULL, 10) != slot->step++)
        return false;
    copy_until_quote(slot->match, sizeof slot->match, after(view, "\"match\":\""));
    copy_until_quote(slot->move, sizeof slot->move, after(view, "\"legal\":[\""));
    if (!*slot->move) {
        matches_finished++;
        slot->step = 0;
    }
    return true;
}

// Any one request, such as `"op":"stats"`, again and again.
static void ask_given(Client *client, Slot *slot)
{
    open_request(client, slot, ",");
    buffer_append_string(&client->out, workload_argument);
    buffer_append_string(&client->out, "}\n");
}

static bool check_given(Client *client, Slot *slot, const char *reply)
{
    (void)client;
    return is_accepted(slot, reply);
}

const Workload workloads[] = {
    {"echo", "", "\n", 0, ask_echo, check_echo},
    {"baseball", "", "\n", 1, ask_baseball, check_baseball},
    {"hangman", "", "\n", 1, ask_hangman, check_named},
    {"rogue", "", "\n", 1, ask_rogue, check_named},
    {"request", "", "\n", 1, ask_given, check_given},
    {"text", "\r\n", ">\x1b[0m ", 2, ask_text, check_text},
    {"redis", "", "}\r\n", 0, ask_redis, check_redis},
    {0},
};
