#include "server/net/web/upgrade.h"

#include <strings.h>

#include "common/unicode.h"
#include "server/session/abuse_limits.h"

static bool is_listed(const char *origin, const char *list)
{
    size_t length = strlen(origin);
    for (const char *at = list; at && *at; at += strcspn(at, ", "), at += strspn(at, ", "))
        if (strncasecmp(at, origin, length) == 0 && strchr(", /", at[length]))
            return true;
    return false;
}

// Only browsers send an Origin, and only there could another site act in a player's name.
bool upgrade_has_own_origin(HttpRequest *request, const char *others)
{
    const char *origin = http_request_header(request, HEADER_ORIGIN);
    const char *host = http_request_header(request, HEADER_HOST);
    if (!origin || !*origin)
        return true;
    const char *scheme_end = strstr(origin, "://");
    return scheme_end && ((host && strcasecmp(scheme_end + strlen("://"), host) == 0) ||
                          is_listed(origin, others));
}

// The proxy wrote only this one; the client may have written the others.
static char *last_of(char *list)
{
    char *comma = strrchr(list, ',');
    return unicode_trim(comma ? comma + 1 : list);
}

// It may have a port: 203.0.113.7:4711 or [2001:db8::1]:4711. What is no address counts as one
// remote client.
static Address read_client(char *text)
{
    char *colon = strchr(text, ':');
    if (*text == '[') {
        text++;
        text[strcspn(text, "]")] = '\0';
    } else if (colon && !strchr(colon + 1, ':')) {
        *colon = '\0';
    }
    Address address;
    return address_parse(text, &address, &(int){0}) ? address : (Address){{0}};
}

void upgrade_heed_proxy(HttpRequest *request, Connection *connection)
{
    char *clients = http_request_header(request, HEADER_FORWARDED_FOR);
    char *schemes = http_request_header(request, HEADER_FORWARDED_PROTO);
    if (!clients)
        return;
    Address address = read_client(last_of(clients));
    const char *scheme = schemes ? last_of(schemes) : "";
    bool encrypted = strcasecmp(scheme, "https") == 0 || strcasecmp(scheme, "wss") == 0;
    peer_close(&connection->session.peer); // first, since it may be the same address
    connection_set_peer(connection, peer_open(connection->owner->runtime, &address, encrypted));
}
