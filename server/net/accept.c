#include "server/net/accept.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/log.h"
#include "protocol/audience.h"
#include "protocol/proxy.h"
#include "server/net/connection/connection_input.h"
#include "server/net/tls_layer.h"
#include "server/net/web/web.h"
#include "server/session/abuse_limits.h"

enum { COMPLAINT_PACE_MS = 10000 };

typedef struct {
    Opener opener;
    Acceptor *acceptor;
    Port port;
    Address proxy;
    Buffer bytes;
} ProxyReader;

static bool is_proxy(const Ports *ports, const Address *address)
{
    for (int i = 0; i < ports->proxy_count; i++)
        if (address_within(address, &ports->proxies[i].network, ports->proxies[i].bits))
            return true;
    return address_is_loopback(address);
}

static void admit(Acceptor *acceptor, Connection *connection, Port port, const Address *address,
                  bool encrypted)
{
    bool is_web = port == PORT_WEB || port == PORT_METRICS;
    bool has_tls = port == PORT_TLS || (port == PORT_WEB && acceptor->certificate);
    Peer peer = peer_open(acceptor->connections->runtime, address, encrypted || has_tls);
    peer.exempt = port == PORT_METRICS;
    connection_set_peer(connection, peer);
    if (!is_web && !has_tls) {
        connection_begin(connection, port == PORT_JSON ? AUDIENCE_JSON : AUDIENCE_UNKNOWN);
        return;
    }
    if (connection_must_close_silently(connection)) {
        connection_close(connection);
        return;
    }
    if (is_web)
        web_begin(connection, acceptor->ports, port, is_proxy(acceptor->ports, address));
    if (has_tls)
        tls_layer_begin(connection, acceptor->certificate);
}

// It is most likely the operator's mistake, so it is logged, but not for each connection.
static void reject(Acceptor *acceptor, Connection *connection, const Address *address,
                   const char *cause)
{
    uint64_t now = acceptor->connections->runtime->deadlines.now;
    if (now >= acceptor->quiet_until) {
        log_write(&(LogEntry){"error", "bad_proxy", .address = address_source(address).text},
                  "closed a connection %s", cause);
        acceptor->quiet_until = now + COMPLAINT_PACE_MS;
    }
    connection_close(connection);
}

static void destroy_proxy_reader(Opener *opener)
{
    buffer_fini(&((ProxyReader *)opener)->bytes);
    free(opener);
}

static size_t read_proxy_header(Opener *opener, Connection *connection, const char *bytes,
                                size_t length)
{
    ProxyReader *reader = (ProxyReader *)opener;
    Buffer *kept = &reader->bytes;
    ProxyHeader header;
    size_t taken = 0;
    while (proxy_read(buffer_string(kept), kept->length, &header)) {
        if (!header.missing) {
            ProxyReader whole = *reader;
            connection_set_opener(connection, NULL);
            admit(whole.acceptor, connection, whole.port,
                  header.has_client ? &header.client : &whole.proxy, header.encrypted);
            return taken;
        }
        if (taken == length)
            return taken;
        size_t more = MIN(header.missing, length - taken);
        buffer_append(kept, bytes + taken, more);
        taken += more;
    }
    reject(reader->acceptor, connection, &reader->proxy, "that did not begin with a PROXY header");
    return length;
}

void accept_connection(Acceptor *acceptor, Connection *connection, Port port,
                       const Address *address)
{
    if (!acceptor->ports->behind_proxy[port]) {
        admit(acceptor, connection, port, address, false);
    } else if (!is_proxy(acceptor->ports, address)) {
        reject(acceptor, connection, address, "from an address that --proxy-from does not list");
    } else {
        ProxyReader reader = {{read_proxy_header, destroy_proxy_reader}, acceptor, port, *address};
        connection_set_opener(connection, memory_copy(&reader, sizeof reader));
    }
    connection_settle(connection);
}

void accept_operator(Connection *connection)
{
    Peer peer = peer_open_local(connection->owner->runtime);
    peer.is_operator = peer.exempt = true;
    connection_set_peer(connection, peer);
    connection_begin(connection, AUDIENCE_JSON);
    connection_settle(connection);
}
