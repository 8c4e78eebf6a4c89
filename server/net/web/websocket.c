#include "server/net/web/websocket.h"

#include <openssl/sha.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <wslay/wslay.h>

#include "protocol/audience.h"
#include "server/net/connection/connection_input.h"

#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11" // RFC 6455's

enum { KEY_BYTES = 16, KEY_LENGTH = 24, WSLAY_BYTES = 9 << 10 };

typedef struct {
    Layer layer;
    wslay_event_context_ptr events; // for what comes, and for control frames
    const char *input;
    size_t input_length;
    bool in_data, in_last_frame; // of what comes
    bool mid_message;            // of what is sent
} WebSocket;

static Connections *owner_of(const WebSocket *socket)
{
    return socket->layer.connection->owner;
}

static ssize_t give_input(wslay_event_context_ptr events, uint8_t *room, size_t size, int flags,
                          void *context)
{
    (void)flags;
    WebSocket *socket = context;
    size_t length = MIN(size, socket->input_length);
    if (!length) {
        wslay_event_set_error(events, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(room, socket->input, length);
    socket->input += length;
    socket->input_length -= length;
    return (ssize_t)length;
}

static ssize_t take_control_frame(wslay_event_context_ptr events, const uint8_t *bytes,
                                  size_t length, int flags, void *socket)
{
    (void)events, (void)flags;
    buffer_append(&owner_of(socket)->framed, bytes, length);
    return (ssize_t)length;
}

static void on_frame(wslay_event_context_ptr events,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *context)
{
    (void)events;
    WebSocket *socket = context;
    socket->in_data = !wslay_is_ctrl_frame(frame->opcode);
    socket->in_last_frame = frame->fin;
}

// To JSON a CR means what an LF does, inside a string or outside, but it ends no line.
static void on_payload(wslay_event_context_ptr events,
                       const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *context)
{
    (void)events;
    WebSocket *socket = context;
    Buffer *lines = &owner_of(socket)->unframed;
    if (!socket->in_data)
        return;
    char *copy = buffer_reserve(lines, chunk->data_length);
    for (size_t i = 0; i < chunk->data_length; i++)
        copy[i] = (char)(chunk->data[i] == '\n' ? '\r' : chunk->data[i]);
    lines->length += chunk->data_length;
}

static void on_frame_end(wslay_event_context_ptr events, void *context)
{
    (void)events;
    WebSocket *socket = context;
    if (socket->in_data && socket->in_last_frame)
        buffer_append_char(&owner_of(socket)->unframed, '\n');
}

static void send_control_frames(WebSocket *socket)
{
    if (wslay_event_want_write(socket->events) && wslay_event_send(socket->events) != 0)
        connection_close(socket->layer.connection);
    layer_pass_down(&socket->layer, &owner_of(socket)->framed);
}

// After the peer's close or a fault, ours waits in wslay until the earlier requests are answered.
static void receive(Layer *layer, const char *bytes, size_t length)
{
    WebSocket *socket = (WebSocket *)layer;
    Connection *connection = layer->connection;
    Buffer *lines = &connection->owner->unframed;
    lines->length = 0;
    socket->input = bytes;
    socket->input_length = length;
    int error = 0;
    // It stops early where a frame's head needs more than one refill of its buffer.
    while (!error && socket->input_length && wslay_event_want_read(socket->events))
        error = wslay_event_recv(socket->events);
    bool ended = error || !wslay_event_want_read(socket->events);
    if (!ended)
        send_control_frames(socket);
    layer_pass_up(layer, lines->data, lines->length);
    if (ended && connection->stage != STAGE_CLOSED)
        connection_receive_end(connection);
}

static ssize_t take_data_frame(const uint8_t *bytes, size_t length, int flags, void *target)
{
    (void)flags;
    buffer_append(*(Buffer **)target, bytes, length);
    return (ssize_t)length;
}

// wslay's queue of messages would copy each, and allocate twice for it. Between two frames its
// writer has no state, so one serves everybody.
static bool write_frame(Buffer *out, struct wslay_frame_iocb *frame)
{
    static wslay_frame_context_ptr writer;
    static Buffer *target;
    static const struct wslay_frame_callbacks callbacks = {.send_callback = take_data_frame};
    target = out;
    return (writer || wslay_frame_context_init(&writer, &callbacks, &target) == 0) &&
           wslay_frame_send(writer, frame) >= 0;
}

// A long line comes in several calls, and goes in as many fragments.
static void send_lines(Layer *layer, const char *bytes, size_t length)
{
    WebSocket *socket = (WebSocket *)layer;
    Buffer *out = &owner_of(socket)->framed;
    for (const char *end = bytes + length; bytes < end;) {
        const char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t size = (size_t)((line_end ? line_end : end) - bytes);
        struct wslay_frame_iocb frame = {
            .fin = line_end != NULL,
            .opcode = socket->mid_message ? WSLAY_CONTINUATION_FRAME : WSLAY_TEXT_FRAME,
            .payload_length = size,
            .data = (const uint8_t *)bytes,
            .data_length = size,
        };
        if (!write_frame(out, &frame)) {
            connection_close(layer->connection);
            break;
        }
        socket->mid_message = !line_end;
        bytes += size + (line_end != NULL);
    }
    layer_pass_down(layer, out);
}

static void finish(Layer *layer)
{
    WebSocket *socket = (WebSocket *)layer;
    bool stopping = owner_of(socket)->runtime->stopping;
    // It fails harmlessly where wslay has a close of its own waiting.
    wslay_event_queue_close(socket->events,
                            stopping ? WSLAY_CODE_GOING_AWAY : WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
    send_control_frames(socket);
}

static void destroy(Layer *layer)
{
    wslay_event_context_free(((WebSocket *)layer)->events);
    free(layer);
}

bool websocket_key_is_sound(const char *key)
{
    uint8_t bytes[KEY_BYTES];
    size_t length;
    return strlen(key) == KEY_LENGTH &&
           sodium_base642bin(bytes, sizeof bytes, key, KEY_LENGTH, NULL, &length, NULL,
                             sodium_base64_VARIANT_ORIGINAL) == 0 &&
           length == KEY_BYTES;
}

static void accept_key(Connection *connection, const char *key)
{
    char claim[KEY_LENGTH + sizeof KEY_SUFFIX];
    uint8_t digest[SHA_DIGEST_LENGTH];
    char proof[sodium_base64_ENCODED_LEN(SHA_DIGEST_LENGTH, sodium_base64_VARIANT_ORIGINAL)];
    snprintf(claim, sizeof claim, "%s" KEY_SUFFIX, key);
    SHA1((const uint8_t *)claim, strlen(claim), digest);
    sodium_bin2base64(proof, sizeof proof, digest, sizeof digest, sodium_base64_VARIANT_ORIGINAL);
    char *head = memory_format("HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\n"
                               "connection: upgrade\r\nsec-websocket-accept: %s\r\n\r\n",
                               proof);
    connection_send(connection, head, strlen(head));
    free(head);
}

void websocket_begin(Connection *connection, const char *key)
{
    static const LayerKind kind = {receive, send_lines, finish, destroy};
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = give_input,
        .send_callback = take_control_frame,
        .on_frame_recv_start_callback = on_frame,
        .on_frame_recv_chunk_callback = on_payload,
        .on_frame_recv_end_callback = on_frame_end,
    };
    WebSocket *socket = memory_copy(&(WebSocket){{&kind, WSLAY_BYTES}}, sizeof *socket);
    if (wslay_event_context_server_init(&socket->events, &callbacks, socket) != 0) {
        free(socket);
        connection_close(connection);
        return;
    }
    wslay_event_config_set_no_buffering(socket->events,
                                        1); // the framer keeps a line, and its limit
    accept_key(connection, key);
    connection_add_layer(connection, &socket->layer);
    connection->whole_lines = true;
    if (connection->stage != STAGE_CLOSED)
        connection_begin(connection, AUDIENCE_JSON);
}
