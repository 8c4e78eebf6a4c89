#include "server/net/web/web.h"

const bool web_is_built = false;

// With no such port, it is never called.
void web_begin(Connection *connection, const Ports *ports, Port port, bool from_proxy)
{
    (void)connection, (void)ports, (void)port, (void)from_proxy;
}
