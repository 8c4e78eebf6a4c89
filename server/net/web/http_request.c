#include "server/net/web/http_request.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#include "common/unicode.h"

static const char *const header_names[HEADERS] = {
    [HEADER_HOST] = "host",
    [HEADER_ORIGIN] = "origin",
    [HEADER_UPGRADE] = "upgrade",
    [HEADER_WEBSOCKET_KEY] = "sec-websocket-key",
    [HEADER_WEBSOCKET_VERSION] = "sec-websocket-version",
    [HEADER_FORWARDED_FOR] = "x-forwarded-for",
    [HEADER_FORWARDED_PROTO] = "x-forwarded-proto",
};

static HttpRequest *request_of(llhttp_t *parser)
{
    return CONTAINER_OF(parser, HttpRequest, parser);
}

static int on_target(llhttp_t *parser, const char *bytes, size_t length)
{
    buffer_append(&request_of(parser)->target, bytes, length);
    return HPE_OK;
}

static int on_name(llhttp_t *parser, const char *bytes, size_t length)
{
    buffer_append(&request_of(parser)->name, bytes, length);
    return HPE_OK;
}

// A body's trailers come the same way, but a proxy has not vouched for those.
static int on_name_complete(llhttp_t *parser)
{
    HttpRequest *request = request_of(parser);
    request->value = NULL;
    for (int header = 0; header < HEADERS && !request->has_head; header++)
        if (strcasecmp(buffer_string(&request->name), header_names[header]) == 0)
            request->value = &request->headers[header];
    request->name.length = 0;
    if (request->value && request->value->data)
        buffer_append_char(request->value, ',');
    else if (request->value)
        buffer_string(request->value);
    return HPE_OK;
}

static int on_value(llhttp_t *parser, const char *bytes, size_t length)
{
    if (request_of(parser)->value)
        buffer_append(request_of(parser)->value, bytes, length);
    return HPE_OK;
}

static int on_head_complete(llhttp_t *parser)
{
    HttpRequest *request = request_of(parser);
    request->has_head = true;
    request->keep_alive = llhttp_should_keep_alive(parser) && parser->http_minor == 1;
    request->asks_upgrade = parser->upgrade;
    return HPE_OK;
}

static int on_complete(llhttp_t *parser)
{
    (void)parser;
    return HPE_PAUSED;
}

void http_request_init(HttpRequest *request)
{
    static const llhttp_settings_t settings = {.on_url = on_target,
                                               .on_header_field = on_name,
                                               .on_header_field_complete = on_name_complete,
                                               .on_header_value = on_value,
                                               .on_headers_complete = on_head_complete,
                                               .on_message_complete = on_complete};
    *request = (HttpRequest){0};
    llhttp_init(&request->parser, HTTP_REQUEST, &settings);
}

void http_request_fini(HttpRequest *request)
{
    buffer_fini(&request->target);
    buffer_fini(&request->name);
    for (int header = 0; header < HEADERS; header++)
        buffer_fini(&request->headers[header]);
}

size_t http_request_read(HttpRequest *request, const char *bytes, size_t length)
{
    size_t taken = MIN(length, HTTP_LARGEST_REQUEST - request->size);
    llhttp_errno_t result = llhttp_execute(&request->parser, bytes, taken);
    if (result == HPE_PAUSED) {
        request->state = HTTP_WHOLE;
        taken = (size_t)(llhttp_get_error_pos(&request->parser) - bytes);
    } else if (result != HPE_OK) {
        request->state = HTTP_MALFORMED;
    } else if (request->size + taken == HTTP_LARGEST_REQUEST) {
        request->state = HTTP_TOO_LARGE;
    }
    request->size += taken;
    return taken;
}

char *http_request_header(HttpRequest *request, Header header)
{
    Buffer *value = &request->headers[header];
    return value->data ? unicode_trim(buffer_string(value)) : NULL;
}

const char *http_request_take_path(HttpRequest *request)
{
    char *path = buffer_string(&request->target);
    path[strcspn(path, "?#")] = '\0';
    char *authority = *path == '/' ? NULL : strstr(path, "://");
    if (authority && !(path = strchr(authority + strlen("://"), '/')))
        return "/";
    char *kept = path;
    for (const char *at = path; *at; at++, kept++) {
        bool escaped =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        long byte = escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : 0;
        *kept = (char)(byte ? byte : *at);
        at += byte ? 2 : 0;
    }
    *kept = '\0';
    return path;
}
