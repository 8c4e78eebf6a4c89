// Answers to HTTP requests: the page, the operator's figures, and the way into a WebSocket.
#include <stdlib.h>
#include <strings.h>

#include "server/app/metrics.h"
#include "server/net/web/upgrade.h"
#include "server/net/web/web.h"
#include "server/net/web/websocket.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define PAGE_HEADERS                                                                     \
    "content-security-policy: default-src 'none'; script-src 'self'; style-src 'self';"  \
    " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"          \
    " frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"                    \
    "x-content-type-options: nosniff\r\nreferrer-policy: no-referrer\r\ncache-control: " \
    "no-cache\r\n"

const bool web_is_built = true;

typedef struct {
    Opener opener;
    Connection *connection;
    const Ports *ports;
    Port port;
    bool from_proxy;
    HttpRequest request;
} Http;

// `status` has its words, and may go on with more headers.
static void respond(Http *http, const char *status, const char *type, const char *body,
                    size_t length)
{
    const HttpRequest *request = &http->request;
    bool last = request->state != HTTP_WHOLE || !request->keep_alive;
    Buffer out = {0};
    buffer_printf(
        &out, "HTTP/1.1 %s\r\ncontent-type: %s\r\ncontent-length: %zu\r\n" PAGE_HEADERS "%s\r\n",
        status, type, length, last ? "connection: close\r\n" : "");
    if (request->parser.method != HTTP_HEAD)
        buffer_append(&out, body, length);
    http->connection->finishing = last;
    connection_send(http->connection, out.data, out.length);
    buffer_fini(&out);
}

static void say(Http *http, const char *status, const char *words)
{
    respond(http, status, PLAIN_TEXT, words, strlen(words));
}

static void send_for_operator(Http *http, const char *path)
{
    const App *app = CONTAINER_OF(http->connection->owner->sessions, App, sessions);
    if (strcmp(path, "/healthz") == 0 && app->players.saver.failing) {
        say(http, "503 Service Unavailable", "the store fails\n");
    } else if (strcmp(path, "/healthz") == 0) {
        say(http, "200 OK", "ok\n");
    } else if (strcmp(path, "/metrics") == 0) {
        Buffer text = {0};
        metrics_write(app, &text);
        respond(http, "200 OK", "text/plain; version=0.0.4; charset=utf-8", text.data, text.length);
        buffer_fini(&text);
    } else {
        say(http, "404 Not Found", "There are /healthz and /metrics.\n");
    }
}

static void send_page(Http *http, const char *path)
{
    const WebAsset *file =
        web_assets_find(&http->connection->owner->runtime->content->assets, path);
    if (file)
        respond(http, "200 OK", file->type, file->bytes.data, file->bytes.length);
    else
        say(http, "404 Not Found", "There is no such page.\n");
}

// Returns whether the connection is a WebSocket now.
static bool upgrade(Http *http)
{
    HttpRequest *request = &http->request;
    const char *key = http_request_header(request, HEADER_WEBSOCKET_KEY);
    const char *version = http_request_header(request, HEADER_WEBSOCKET_VERSION);
    if (http->port != PORT_WEB || !upgrade_has_own_origin(request, http->ports->web_origins)) {
        say(http, "403 Forbidden",
            "No WebSocket for that origin; the operator can list it in --web-origins.\n");
    } else if (!version || strcmp(version, "13") != 0) {
        say(http, "426 Upgrade Required\r\nsec-websocket-version: 13",
            "Only version 13 of WebSocket.\n");
    } else if (!key || !websocket_key_is_sound(key)) {
        say(http, "400 Bad Request", "Sec-WebSocket-Key must be 16 bytes in Base64.\n");
    } else {
        if (http->from_proxy)
            upgrade_heed_proxy(request, http->connection);
        websocket_begin(http->connection, key);
        return true;
    }
    return false;
}

// Any other upgrade, such as to HTTP/2, is declined by answering as usual.
static bool asks_for_websocket(HttpRequest *request)
{
    const char *protocol = http_request_header(request, HEADER_UPGRADE);
    return request->asks_upgrade && request->parser.method == HTTP_GET && protocol &&
           strcasestr(protocol, "websocket");
}

// Returns whether HTTP has ended with it.
static bool answer(Http *http)
{
    HttpRequest *request = &http->request;
    if (request->state == HTTP_TOO_LARGE)
        say(http, "431 Request Header Fields Too Large", "A request has up to 32 KiB.\n");
    else if (request->state == HTTP_MALFORMED)
        say(http, "400 Bad Request", "That is not HTTP/1.1.\n");
    else if (request->parser.method != HTTP_GET && request->parser.method != HTTP_HEAD)
        say(http, "405 Method Not Allowed\r\nallow: GET, HEAD", "Only GET and HEAD.\n");
    else if (asks_for_websocket(request))
        return upgrade(http);
    else if (http->port == PORT_METRICS)
        send_for_operator(http, http_request_take_path(request));
    else
        send_page(http, http_request_take_path(request));
    return false;
}

// One request a turn.
static size_t read_request(Opener *opener, Connection *connection, const char *bytes, size_t length)
{
    Http *http = (Http *)opener;
    size_t taken = http_request_read(&http->request, bytes, length);
    opener->memory = sizeof *http + 2 * http->request.size;
    if (http->request.state == HTTP_INCOMPLETE)
        return taken;
    connection_await_handshake(connection);
    if (answer(http)) {
        connection_set_opener(connection, NULL);
        return taken;
    }
    http_request_fini(&http->request);
    http_request_init(&http->request);
    opener->memory = sizeof *http;
    return taken;
}

static void destroy(Opener *opener)
{
    http_request_fini(&((Http *)opener)->request);
    free(opener);
}

void web_begin(Connection *connection, const Ports *ports, Port port, bool from_proxy)
{
    Http *http = memory_zeroed(sizeof *http);
    *http = (Http){{read_request, destroy, sizeof *http}, connection, ports, port, from_proxy};
    http_request_init(&http->request);
    connection_set_opener(connection, &http->opener);
}
