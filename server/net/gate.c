#include "server/net/gate.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/log.h"
#include "protocol/proxy.h"
#include "server/core/guard.h"
#include "server/net/connection_input.h"
#include "server/net/secured.h"
#include "server/net/web.h"

enum { COMPLAINT_PACE_MS = 10000 };

typedef struct {
    Opener opener;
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

static void admit(Gate *gate, Connection *connection, Port port, const Address *address,
                  bool encrypted)
{
    bool is_web = port == PORT_WEB || port == PORT_METRICS;
    bool has_tls = port == PORT_TLS || (port == PORT_WEB && gate->certificate);
    Peer peer = guard_arrive(gate->connections->arcade, address, encrypted || has_tls);
    peer.is_operator = port == PORT_METRICS; // so no limit keeps it out
    connection_set_peer(connection, peer);
    if (!is_web && !has_tls) {
        connection_begin(connection, port == PORT_JSON ? AUDIENCE_JSON : AUDIENCE_UNKNOWN);
        return;
    }
    if (connection_is_beyond_telling(connection)) {
        connection_close(connection);
        return;
    }
    if (is_web)
        web_begin(connection, gate->ports, port, is_proxy(gate->ports, address));
    if (has_tls)
        secured_begin(connection, gate->certificate);
}

// It is most likely the operator's mistake, so it is logged, but not for each connection.
static void reject(Gate *gate, Connection *connection, const Address *address, const char *cause)
{
    uint64_t now = gate->connections->arcade->deadlines.now;
    if (now >= gate->quiet_until) {
        log_write(&(LogEntry){"error", "bad_proxy", .address = address_source(address).text},
                  "closed a connection %s", cause);
        gate->quiet_until = now + COMPLAINT_PACE_MS;
    }
    connection_close(connection);
}

static void destroy_preamble(Opener *opener)
{
    buffer_fini(&((Preamble *)opener)->bytes);
    free(opener);
}

static size_t read_preamble(Opener *opener, Connection *connection, const char *bytes,
                            size_t length)
{
    Preamble *preamble = (Preamble *)opener;
    Buffer *kept = &preamble->bytes;
    ProxyHeader header;
    size_t taken = 0;
    while (proxy_read(buffer_string(kept), kept->length, &header)) {
        if (!header.missing) {
            Preamble whole = *preamble;
            connection_set_opener(connection, NULL);
            admit(whole.gate, connection, whole.port,
                  header.has_client ? &header.client : &whole.proxy, header.encrypted);
            return taken;
        }
        if (taken == length)
            return taken;
        size_t more = MIN(header.missing, length - taken);
        buffer_append(kept, bytes + taken, more);
        taken += more;
    }
    reject(preamble->gate, connection, &preamble->proxy, "that did not begin with a PROXY header");
    return length;
}

void gate_accept(Gate *gate, Connection *connection, Port port, const Address *address)
{
    if (!gate->ports->behind_proxy[port]) {
        admit(gate, connection, port, address, false);
    } else if (!is_proxy(gate->ports, address)) {
        reject(gate, connection, address, "from an address that --proxy-from does not list");
    } else {
        Preamble preamble = {{read_preamble, destroy_preamble}, gate, port, *address};
        connection_set_opener(connection, memory_copy(&preamble, sizeof preamble));
    }
    connection_settle(connection);
}

void gate_accept_operator(Connection *connection)
{
    Peer peer = guard_arrive_locally(connection->owner->arcade);
    peer.is_operator = true;
    connection_set_peer(connection, peer);
    connection_begin(connection, AUDIENCE_JSON);
    connection_settle(connection);
}
