// The transport over WebSocket: each message is one line.
#include <netinet/tcp.h>

#include "server/net/socket.h"
#include "server/net/web/client.h"

static WebClient *client_of(Connection *connection)
{
    return CONTAINER_OF(connection, WebClient, connection);
}

void websocket_receive(WebClient *client, const char *bytes, size_t length)
{
    Buffer *line = &client->web->connections->whole;
    line->length = 0;
    buffer_append(line, bytes, length);
    if (lws_is_final_fragment(client->wsi))
        buffer_append_char(line, '\n');
    if (line->length)
        connection_receive(&client->connection, line->data, line->length);
}

static void cork(const WebClient *client, int on)
{
    setsockopt(lws_get_socket_fd(client->wsi), IPPROTO_TCP, TCP_CORK, &on, sizeof on);
}

// libwebsockets would have us wait to be called back, which costs four system calls a reply. It
// keeps what the socket does not take, and only then do we wait.
static size_t write_lines(Connection *connection, const char *bytes, size_t length)
{
    WebClient *client = client_of(connection);
    size_t taken = 0;
    bool corked = false;
    while (taken < length && !lws_partial_buffered(client->wsi)) {
        const char *line = bytes + taken;
        size_t size = (size_t)((const char *)memchr(line, '\n', length - taken) - line);
        taken += size + 1;
        if (!corked && taken < length)
            cork(client, corked = true);
        if (lws_write(client->wsi, web_with_headroom(client->web, line, size), size,
                      LWS_WRITE_TEXT) < 0) {
            connection_close(connection);
            return taken;
        }
    }
    if (corked)
        cork(client, false);
    if (lws_partial_buffered(client->wsi)) {
        connection_blocked(connection);
        lws_callback_on_writable(client->wsi);
    }
    return taken;
}

int websocket_on_writable(WebClient *client)
{
    if (client->connection.stage < STAGE_LINGERING) {
        connection_drained(&client->connection);
        return 0;
    }
    lws_close_reason(client->wsi, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
    return -1;
}

static void set_reading(Connection *connection, bool reading)
{
    struct lws *wsi = client_of(connection)->wsi;
    lws_rx_flow_control(
        wsi, LWS_RXFLOW_REASON_USER_BOOL | LWS_RXFLOW_REASON_FLAG_PROCESS_NOW |
                 (reading ? LWS_RXFLOW_REASON_APPLIES_ENABLE : LWS_RXFLOW_REASON_APPLIES_DISABLE));
    if (reading) // it looks at what it has read already only after some event
        lws_callback_on_writable(wsi);
}

static size_t count_unwritten(Connection *connection)
{
    return socket_count_in_kernel(lws_get_socket_fd(client_of(connection)->wsi));
}

static bool finish(Connection *connection)
{
    lws_callback_on_writable(client_of(connection)->wsi);
    return true;
}

// The shutdown wakes libwebsockets, which then finds the time up.
static void close_client(Connection *connection)
{
    struct lws *wsi = client_of(connection)->wsi;
    if (!wsi)
        return;
    shutdown(lws_get_socket_fd(wsi), SHUT_RDWR);
    lws_set_timeout(wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    lws_callback_on_writable(wsi);
}

const Transport websocket_transport = {.write = write_lines,
                                       .set_reading = set_reading,
                                       .count_unwritten = count_unwritten,
                                       .finish = finish,
                                       .close = close_client};
