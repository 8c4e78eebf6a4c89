#include "tests/bench/link.h"

#include <openssl/ssl.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/measure.h"
#include "tests/support/frames.h"

enum { READ_SIZE = 64 << 10 };

static void upgrade(const Wire *link)
{
    static const char request[] = FRAMES_UPGRADE "\r\n";
    measure_send(link->socket, request, strlen(request));
    for (uint32_t last = 0; last != 0x0d0a0d0a;) {
        uint8_t byte;
        if (read(link->socket, &byte, 1) != 1)
            measure_fail("no upgrade");
        last = last << 8 | byte;
    }
}

void link_open(Wire *link, int port)
{
    static SSL_CTX *context;
    const char *transport = getenv("LOAD_TRANSPORT");
    link->socket = measure_connect(port);
    if ((link->websocket = transport && strcmp(transport, "websocket") == 0))
        upgrade(link);
    if (!transport || strcmp(transport, "tls") != 0)
        return;
    link->tls = SSL_new(context = context ? context : SSL_CTX_new(TLS_client_method()));
    SSL_set_fd(link->tls, link->socket);
    if (SSL_connect(link->tls) != 1)
        measure_fail("no handshake");
}

void link_send(Wire *link, const Buffer *lines)
{
    static Buffer frames;
    frames.length = 0;
    for (size_t at = 0, size; link->websocket && at < lines->length; at += size + 1) {
        size =
            (size_t)((char *)memchr(lines->data + at, '\n', lines->length - at) - lines->data) - at;
        frames_add(&frames, FRAMES_WHOLE_TEXT, lines->data + at, size);
    }
    const Buffer *bytes = link->websocket ? &frames : lines;
    if (!link->tls)
        measure_send(link->socket, bytes->data, bytes->length);
    else if (bytes->length && SSL_write(link->tls, bytes->data, (int)bytes->length) <= 0)
        measure_fail("cannot send");
}

void link_receive(Wire *link, Buffer *lines)
{
    Buffer *in = link->websocket ? &link->frames : lines;
    char *room = buffer_reserve(in, READ_SIZE);
    ssize_t length =
        link->tls ? SSL_read(link->tls, room, READ_SIZE) : read(link->socket, room, READ_SIZE);
    if (length <= 0)
        measure_fail("the server closed a connection");
    in->length += (size_t)length;
    if (link->websocket)
        frames_take(in, lines);
}
