// Reads HTTP/1.1 requests from a stream, through llhttp, and keeps the little that we need of each.
#pragma once

#include <llhttp.h>

#include "common/buffer.h"

enum { HTTP_LARGEST_REQUEST = 32 << 10 }; // other servers on this host may have set cookies

typedef enum {
    HEADER_HOST,
    HEADER_ORIGIN,
    HEADER_UPGRADE,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_FORWARDED_FOR,
    HEADER_FORWARDED_PROTO,
    HEADERS
} Header;

typedef enum { HTTP_INCOMPLETE, HTTP_WHOLE, HTTP_MALFORMED, HTTP_TOO_LARGE } HttpState;

// It points into itself: initialise it where it stands.
typedef struct {
    llhttp_t parser;
    HttpState state;
    size_t size;
    Buffer target;
    Buffer name;             // of the header being read
    Buffer *value;           // likewise, or NULL for one that is passed over
    Buffer headers[HEADERS]; // a repeated one is joined with commas
    bool has_head, keep_alive, asks_upgrade;
} HttpRequest;

void http_request_init(HttpRequest *request);
void http_request_fini(HttpRequest *request);
// Returns how many bytes it took, which are all unless the state is no longer HTTP_INCOMPLETE.
size_t http_request_read(HttpRequest *request, const char *bytes, size_t length);

// These two need a whole request. The header is trimmed, and NULL if it is missing.
char *http_request_header(HttpRequest *request, Header header);
// Decoded, and without the query. Call it once.
const char *http_request_take_path(HttpRequest *request);
