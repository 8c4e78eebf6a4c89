// The libwebsockets context, and the life of each socket in it.
#include <stdlib.h>

#include "server/core/guard.h"
#include "server/net/web/client.h"

enum { READ_AT_ONCE = 2048, WRITE_AT_ONCE = 1 << 20 };

const bool web_is_built = true;

static int on_client_event(WebClient *client, enum lws_callback_reasons reason, void *in,
                           size_t length)
{
    Connection *connection = &client->connection;
    connections_note_time(connection->owner);
    switch (reason) {
    case LWS_CALLBACK_RECEIVE:
        websocket_receive(client, in, length);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return websocket_on_writable(client);
    case LWS_CALLBACK_HTTP:
        return http_answer(client, in);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return http_check_upgrade(client);
    case LWS_CALLBACK_ESTABLISHED:
        if (connection->stage == STAGE_ARRIVING)
            connection_begin(connection, AUDIENCE_JSON);
        return 0;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        lws_set_opaque_user_data(client->wsi, NULL);
        client->wsi = NULL;
        connection_close(connection);
        connection_fini(connection);
        free(client);
        return 0;
    default:
        return 0;
    }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length)
{
    if (reason == LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS) {
        tls_lend(((Web *)lws_get_vhost_user(in))->certificate, user);
        return 0;
    }
    WebClient *client = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    return client ? on_client_event(client, reason, in, length) : 0;
}

static const struct lws_protocols protocols[] = {
    {"oraksil", on_event, .rx_buffer_size = READ_AT_ONCE, .tx_packet_size = WRITE_AT_ONCE}, {0}};

static struct lws_vhost *create_host(Web *web, const char *name, bool secured)
{
    const uint64_t https = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                           LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX |
                           LWS_SERVER_OPTION_IGNORE_MISSING_CERT;
    return lws_create_vhost(web->context, &(struct lws_context_creation_info){
                                              .port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                              .vhost_name = name,
                                              .protocols = protocols,
                                              .options = secured ? https : 0,
                                              .alpn = "http/1.1",
                                              .user = web,
                                          });
}

Web *web_create(Connections *connections, const Ports *ports, Certificate *const *certificate)
{
    lws_set_log_level(0, NULL); // it would log what clients send
    Web *web = memory_copy(&(Web){connections, ports, certificate}, sizeof *web);
    web->context = lws_create_context(&(struct lws_context_creation_info){
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   (*certificate ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .foreign_loops = (void *[]){connections->loop},
        .pcontext = &web->context,
        .timeout_secs = (unsigned)connections->arcade->limits.handshake_seconds,
        .max_http_header_data = 16 << 10, // other servers on this host may have set cookies
        .uid = -1,
        .gid = -1,
    });
    if (web->context && (web->page = create_host(web, "page", *certificate)) &&
        (web->metrics = create_host(web, "metrics", false)))
        return web;
    fputs("oraksil: libwebsockets cannot start; it needs its libuv plugin (libwebsockets-evlib-uv),"
          " or give --web-port off --metrics-port off\n",
          stderr);
    free(web);
    return NULL;
}

void web_adopt(Web *web, int descriptor, Port port, Peer peer, bool from_proxy)
{
    WebClient *client = memory_zeroed(sizeof *client);
    *client = (WebClient){.web = web, .port = port, .from_proxy = from_proxy};
    connection_init(&client->connection, web->connections, &websocket_transport);
    client->connection.session.peer = peer;
    client->connection.reading = true;
    client->wsi = lws_adopt_socket_vhost(port == PORT_WEB ? web->page : web->metrics, descriptor);
    if (client->wsi) {
        lws_set_opaque_user_data(client->wsi, client);
        return;
    }
    connection_close(&client->connection);
    connection_fini(&client->connection);
    free(client);
}

void web_close(Web *web)
{
    lws_context_destroy(web->context);
}

// On a loop that is not its own, libwebsockets frees the rest at a second call.
void web_destroy(Web *web)
{
    if (web->context)
        lws_context_destroy(web->context);
    buffer_fini(&web->scratch);
    free(web);
}
