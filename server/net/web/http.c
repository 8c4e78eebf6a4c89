// Answers to HTTP requests, and who may upgrade one to a WebSocket.
#include "server/core/guard.h"
#include "server/core/metrics.h"
#include "server/net/web/client.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

static const char *const page_headers[][2] = {
    {"content-security-policy:",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
     " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
     " require-trusted-types-for 'script'"},
    {"x-content-type-options:", "nosniff"},
    {"referrer-policy:", "no-referrer"},
    {"cache-control:", "no-cache"},
};

typedef struct {
    char text[256];
} Header;

// Empty if it is missing, and "?" if it is too long.
static Header header_of(const WebClient *client, enum lws_token_indexes token)
{
    Header header = {""};
    if (lws_hdr_copy(client->wsi, header.text, sizeof header.text, token) < 0)
        SET_STRING(header.text, "?");
    return header;
}

static bool send_response(WebClient *client, unsigned status, const char *type, const char *body,
                          size_t length)
{
    struct lws *wsi = client->wsi;
    unsigned char room[LWS_PRE + 1024], *start = room + LWS_PRE, *at = start,
                                        *end = room + sizeof room;
    bool failed = lws_add_http_common_headers(wsi, status, type, length, &at, end);
    for (size_t i = 0; i < COUNT_OF(page_headers) && !failed; i++)
        failed = lws_add_http_header_by_name(wsi, (const unsigned char *)page_headers[i][0],
                                             (const unsigned char *)page_headers[i][1],
                                             (int)strlen(page_headers[i][1]), &at, end);
    return !failed && !lws_finalize_write_http_header(wsi, start, &at, end) &&
           (!length || lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) ||
            lws_write(wsi, web_with_headroom(client->web, body, length), length,
                      LWS_WRITE_HTTP_FINAL) >= 0);
}

static bool send_words(WebClient *client, unsigned status, const char *words)
{
    return send_response(client, status, PLAIN_TEXT, words, strlen(words));
}

static bool send_for_operator(WebClient *client, const char *path)
{
    const Arcade *arcade = client->web->connections->arcade;
    if (strcmp(path, "/healthz") == 0)
        return arcade->saver.failing
                   ? send_words(client, HTTP_STATUS_SERVICE_UNAVAILABLE, "the store fails\n")
                   : send_words(client, HTTP_STATUS_OK, "ok\n");
    if (strcmp(path, "/metrics") != 0)
        return send_words(client, HTTP_STATUS_NOT_FOUND, "There are /healthz and /metrics.\n");
    Buffer text = {0};
    metrics_write(arcade, &text);
    bool sent = send_response(client, HTTP_STATUS_OK, "text/plain; version=0.0.4; charset=utf-8",
                              text.data, text.length);
    buffer_fini(&text);
    return sent;
}

static bool send_page(WebClient *client, const char *path)
{
    const SiteFile *file = site_find(&client->web->connections->arcade->content->site, path);
    return file ? send_response(client, HTTP_STATUS_OK, file->type, file->bytes.data,
                                file->bytes.length)
                : send_words(client, HTTP_STATUS_NOT_FOUND, "There is no such page.\n");
}

int http_answer(WebClient *client, const char *path)
{
    struct lws *wsi = client->wsi;
    if (client->connection.stage != STAGE_ARRIVING)
        return -1;
    if (!lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI) &&
        !lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI)) {
        send_words(client, HTTP_STATUS_METHOD_NOT_ALLOWED, "Only GET and HEAD.\n");
        return -1;
    }
    connection_await_handshake(&client->connection);
    bool sent = (client->port == PORT_METRICS ? send_for_operator : send_page)(client, path);
    return sent && !lws_http_transaction_completed(wsi) ? 0 : -1;
}

static bool is_listed(const char *origin, const char *list)
{
    size_t length = strlen(origin);
    for (const char *at = list; at && *at; at += strcspn(at, ", "), at += strspn(at, ", "))
        if (strncasecmp(at, origin, length) == 0 && strchr(", /", at[length]))
            return true;
    return false;
}

// Only browsers send an Origin, and only there could another site act in a player's name.
static bool has_own_origin(const WebClient *client)
{
    Header origin = header_of(client, WSI_TOKEN_ORIGIN), host = header_of(client, WSI_TOKEN_HOST);
    const char *scheme_end = strstr(origin.text, "://");
    return !*origin.text ||
           (scheme_end && (strcasecmp(scheme_end + 3, host.text) == 0 ||
                           is_listed(origin.text, client->web->ports->web_origins)));
}

// Otherwise all whom a proxy on this machine passes on would count as local, and as encrypted.
static void heed_proxy(WebClient *client)
{
    char forwarded[1024] = "", scheme[8] = "";
    if (!client->from_proxy || !lws_hdr_total_length(client->wsi, WSI_TOKEN_X_FORWARDED_FOR))
        return;
    lws_hdr_copy(client->wsi, forwarded, sizeof forwarded, WSI_TOKEN_X_FORWARDED_FOR);
    const char *last = forwarded + strlen(forwarded); // the proxy wrote only this one
    while (last > forwarded && !strchr(", ", last[-1]))
        last--;
    Address address;
    if (!address_parse(last, &address, &(int){0}))
        address = (Address){{0}};
    const char *name = "x-forwarded-proto:";
    lws_hdr_custom_copy(client->wsi, scheme, sizeof scheme, name, (int)strlen(name));
    Arcade *arcade = client->web->connections->arcade;
    Peer *peer = &client->connection.session.peer;
    guard_depart(arcade, peer);
    *peer = guard_arrive(arcade, &address, strcmp(scheme, "https") == 0);
}

int http_check_upgrade(WebClient *client)
{
    if (client->connection.stage != STAGE_ARRIVING)
        return -1;
    if (client->port != PORT_WEB || !has_own_origin(client))
        return send_words(
                   client, HTTP_STATUS_FORBIDDEN,
                   "No WebSocket for that origin; the operator can list it in --web-origins.\n")
                   ? 1
                   : -1;
    heed_proxy(client);
    return 0;
}
