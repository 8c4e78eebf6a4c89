#include "server/net/gate.h"

#include <fcntl.h>
#include <stdlib.h>

#include "common/log.h"
#include "protocol/proxy.h"
#include "server/core/guard.h"

enum { COMPLAINT_PACE_MS = 10000 };

typedef struct {
    Layer layer;
    Gate *gate;
    Port port;
    Address proxy;
    Buffer bytes;
} Preamble;

static bool is_proxy(const Ports *ports, const Address *address)
{
    for (int i = 0; i < ports->proxy_count; i++)
        if (address_within(address, &ports->proxies[i].network, ports->proxies[i].bits))
            return true;
    return address_is_loopback(address);
}

static void hand_to_web(Gate *gate, Socket *socket, Port port, bool from_proxy)
{
    Connection *connection = &socket->connection;
    int descriptor = connection_is_beyond_telling(connection)
                         ? -1
                         : fcntl(socket_descriptor(socket), F_DUPFD_CLOEXEC, 0);
    if (descriptor >= 0) {
        web_adopt(gate->web, descriptor, port, connection->session.peer, from_proxy);
        connection->session.peer = (Peer){0};
    }
    connection_close(connection);
}

static void admit(Gate *gate, Socket *socket, Port port, const Address *address, bool encrypted)
{
    Connection *connection = &socket->connection;
    encrypted |= port == PORT_TLS || (port == PORT_WEB && gate->certificate);
    connection->session.peer = guard_arrive(gate->connections->arcade, address, encrypted);
    connection->session.peer.is_operator = port == PORT_METRICS; // so no limit keeps it out
    if (port == PORT_WEB || port == PORT_METRICS)
        hand_to_web(gate, socket, port, is_proxy(gate->ports, address));
    else if (port == PORT_TLS)
        secured_begin(socket, gate->certificate);
    else
        connection_begin(connection, port == PORT_JSON ? AUDIENCE_JSON : AUDIENCE_UNKNOWN);
}

// It is most likely the operator's mistake, so it is logged, but not for each connection.
static void reject(Gate *gate, Socket *socket, const Address *address, const char *cause)
{
    uint64_t now = gate->connections->arcade->deadlines.now;
    if (now >= gate->quiet_until) {
        log_write(&(LogEntry){"error", "bad_proxy", .address = address_source(address).text},
                  "closed a connection %s", cause);
        gate->quiet_until = now + COMPLAINT_PACE_MS;
    }
    connection_close(&socket->connection);
}

static void destroy_preamble(Layer *layer)
{
    buffer_fini(&((Preamble *)layer)->bytes);
    free(layer);
}

// No byte past the header is read, so that whatever comes next finds its stream whole.
static void receive_preamble(Socket *socket, const char *bytes, size_t length)
{
    Preamble *preamble = (Preamble *)socket->layer;
    buffer_append(&preamble->bytes, bytes, length);
    ProxyHeader header;
    if (!proxy_read(preamble->bytes.data, preamble->bytes.length, &header)) {
        reject(preamble->gate, socket, &preamble->proxy, "that did not begin with a PROXY header");
    } else if (header.missing) {
        preamble->layer.most_wanted = header.missing;
    } else {
        socket->layer = NULL;
        admit(preamble->gate, socket, preamble->port,
              header.has_client ? &header.client : &preamble->proxy, header.encrypted);
        destroy_preamble(&preamble->layer);
    }
}

static bool read_address(const Socket *socket, Address *address)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } peer;
    if (uv_tcp_getpeername(&socket->tcp, &peer.any, &(int){sizeof peer}) != 0)
        return false;
    if (peer.any.sa_family == AF_INET)
        *address = address_from_ipv4(&peer.v4.sin_addr);
    else
        memcpy(address, &peer.v6.sin6_addr, sizeof *address);
    return true;
}

void gate_accept(Gate *gate, uv_stream_t *listener, Port port)
{
    Socket *socket = socket_accept(gate->connections, listener);
    Address address;
    if (!socket)
        return;
    if (!read_address(socket, &address)) {
        connection_close(&socket->connection);
    } else if (!gate->ports->behind_proxy[port]) {
        admit(gate, socket, port, &address, false);
    } else if (!is_proxy(gate->ports, &address)) {
        reject(gate, socket, &address, "from an address that --proxy-from does not list");
    } else {
        ProxyHeader header;
        proxy_read("", 0, &header);
        Preamble preamble = {
            {receive_preamble, destroy_preamble, header.missing}, gate, port, address};
        socket->layer = memory_copy(&preamble, sizeof preamble);
        connection_set_reading(&socket->connection, true);
    }
}

void gate_accept_operator(Gate *gate, uv_stream_t *listener)
{
    Socket *socket = socket_accept(gate->connections, listener);
    if (!socket)
        return;
    socket->connection.session.peer = (Peer){.secure = true, .is_operator = true};
    connection_begin(&socket->connection, AUDIENCE_JSON);
}
