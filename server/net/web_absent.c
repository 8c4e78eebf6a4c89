#include "server/net/web.h"

const bool web_is_built = false;

Web *web_create(Connections *connections, const Ports *ports, Certificate *const *certificate)
{
    (void)connections, (void)ports, (void)certificate;
    fputs("oraksil: this oraksil was built without libwebsockets, and so has no web or metrics "
          "port\n",
          stderr);
    return NULL;
}

// With no Web, none of these is ever called.

void web_adopt(Web *web, int descriptor, Port port, Peer peer, bool from_proxy)
{
    (void)web, (void)descriptor, (void)port, (void)peer, (void)from_proxy;
}

void web_close(Web *web)
{
    (void)web;
}

void web_destroy(Web *web)
{
    (void)web;
}
