#include "server/net/listeners.h"

#include <unistd.h>

#include "common/log.h"
#include "server/net/local_socket.h"
#include "server/net/socket.h"

enum { BACKLOG = 4096, ACCEPTED_A_PASS = 16 };

const char *const port_names[] = {"text", "json", "tls", "web", "metrics", NULL};

static void accept_client(Listener *listener)
{
    Connection *connection =
        socket_accept(listener->acceptor->connections, (uv_stream_t *)&listener->tcp);
    Address address;
    if (connection && socket_peer_address(connection, &address))
        accept_connection(listener->acceptor, connection, listener->port, &address);
    else if (connection)
        connection_close(connection);
}

// libuv would empty the whole backlog at once, but stops at a client that is left unaccepted.
static void on_client(uv_stream_t *stream, int status)
{
    Listener *listener = CONTAINER_OF(stream, Listener, tcp);
    if (status == 0 && ++listener->arrivals <= ACCEPTED_A_PASS)
        accept_client(listener);
}

void listeners_resume(Listeners *listeners)
{
    for (Listener *listener = listeners->ports; listener < listeners->ports + PORTS; listener++) {
        if (listener->acceptor && listener->arrivals > ACCEPTED_A_PASS)
            accept_client(listener);
        listener->arrivals = 0;
    }
}

static void on_operator(uv_stream_t *stream, int status)
{
    Connections *connections = CONTAINER_OF(stream, Listener, tcp)->acceptor->connections;
    Connection *connection = status == 0 ? socket_accept(connections, stream) : NULL;
    if (connection)
        accept_operator(connection);
}

static int bind_and_listen(Listener *listener, const char *host, int number)
{
    char service[12];
    snprintf(service, sizeof service, "%d", number);
    uv_getaddrinfo_t search;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV};
    int error = uv_getaddrinfo(listener->tcp.loop, &search, NULL, host, service, &hints);
    if (error)
        return error;
    error = uv_tcp_bind(&listener->tcp, search.addrinfo->ai_addr, 0);
    uv_freeaddrinfo(search.addrinfo);
    if (!error)
        socket_set_options(&listener->tcp);
    if (error || (error = uv_listen((uv_stream_t *)&listener->tcp, BACKLOG, on_client)))
        return error;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {0};
    if ((error = uv_tcp_getsockname(&listener->tcp, &bound.any, &(int){sizeof bound})))
        return error;
    listener->number =
        ntohs(bound.any.sa_family == AF_INET6 ? bound.v6.sin6_port : bound.v4.sin_port);
    return uv_ip_name(&bound.any, listener->host, sizeof listener->host);
}

static bool open_port(Listener *listener, uv_loop_t *loop, Acceptor *acceptor, Port port)
{
    const char *host = port == PORT_METRICS ? "127.0.0.1" : acceptor->ports->listen;
    int number = acceptor->ports->numbers[port];
    if (number == PORT_OFF)
        return true;
    *listener = (Listener){.acceptor = acceptor, .port = port};
    uv_tcp_init(loop, &listener->tcp);
    int error = bind_and_listen(listener, host, number);
    if (error)
        fprintf(stderr, "oraksil: cannot listen on %s port %d (%s): %s\n", host, number,
                port_names[port], uv_strerror(error));
    return !error;
}

// uv_tcp_open() takes any stream socket, which spares every connection a second kind of handle.
static bool open_admin(Listener *listener, uv_loop_t *loop, Acceptor *acceptor)
{
    const char *path = acceptor->ports->admin_socket;
    if (!path) {
        fputs("oraksil: neither XDG_STATE_HOME nor HOME is set; give --admin-socket\n", stderr);
        return false;
    }
    int descriptor = local_socket_bind(path), error = descriptor < 0 ? -errno : 0;
    if (!error) {
        listener->acceptor = acceptor;
        uv_tcp_init(loop, &listener->tcp);
        if (!(error = uv_tcp_open(&listener->tcp, descriptor)))
            error = uv_listen((uv_stream_t *)&listener->tcp, BACKLOG, on_operator);
    }
    if (error)
        fprintf(stderr, "oraksil: cannot make the admin socket %s: %s; give --admin-socket\n", path,
                uv_strerror(error));
    return !error;
}

bool listeners_open(Listeners *listeners, uv_loop_t *loop, Acceptor *acceptor)
{
    for (int port = 0; port < PORTS; port++)
        if (!open_port(&listeners->ports[port], loop, acceptor, port))
            return false;
    return open_admin(&listeners->admin, loop, acceptor);
}

void listeners_announce(const Listeners *listeners)
{
    fputs("ready", stdout);
    for (const Listener *listener = listeners->ports; listener < listeners->ports + PORTS;
         listener++)
        if (listener->acceptor)
            printf(strchr(listener->host, ':') ? " %s=[%s]:%d" : " %s=%s:%d",
                   port_names[listener->port], listener->host, listener->number);
    puts("");
    fflush(stdout);
    const Listener *text = &listeners->ports[PORT_TEXT];
    bool everywhere = strcmp(text->host, "0.0.0.0") == 0 || strcmp(text->host, "::") == 0;
    const char *host = everywhere ? "localhost" : text->host;
    log_info("ready", "to play: nc %s %d (or telnet); bots connect to port %d", host, text->number,
             listeners->ports[PORT_JSON].acceptor ? listeners->ports[PORT_JSON].number
                                                  : text->number);
    const Listener *web = &listeners->ports[PORT_WEB];
    if (web->acceptor)
        log_info("ready", strchr(host, ':') ? "or open %s://[%s]:%d/" : "or open %s://%s:%d/",
                 web->acceptor->certificate ? "https" : "http", host, web->number);
}

static void close_listener(Listener *listener)
{
    if (listener->acceptor)
        uv_close((uv_handle_t *)&listener->tcp, NULL);
    listener->acceptor = NULL;
}

void listeners_close(Listeners *listeners)
{
    for (int port = 0; port < PORTS; port++)
        close_listener(&listeners->ports[port]);
    if (listeners->admin.acceptor)
        unlink(listeners->admin.acceptor->ports->admin_socket);
    close_listener(&listeners->admin);
}
