// Clients that ask for much, of a server with `--proxy-protocol json`. Their replies are not
// parsed.
#pragma once

#include "tests/support/client.h"

#define BEHIND_PROXY "--proxy-protocol", "json", "--allow-cleartext-login"
#define LONG_MATCH "{'op':'new','game':'baseball','options':{'digits':5},'seed':'long'}"
// It never wins that one.
#define MISS "{'op':'move','move':'12345'}"

// A greeted bot at 203.0.113.`host`.
Client *flood_connect(const Server *server, int host);
// Sends the request so many times, and returns how many of the replies are refusals.
int flood_repeat(Client *bot, int times, const char *request);
// Starts matches and plays each to 4,999 moves, until it has `most` or is refused. Returns how
// many.
int flood_long_matches(Client *bot, int most);
// Ends the connection with a reset.
void flood_abandon(Client *bot);
bool flood_has_reply(const Client *bot);
