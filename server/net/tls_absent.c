#include "server/net/tls.h"

const bool tls_is_built = false;

Certificate *tls_load(const char *chain, const char *key, Report *report)
{
    (void)key;
    report_fault(report, chain, 0, "this oraksil was built without OpenSSL, and so without TLS");
    return NULL;
}

// With no certificate, none of these is ever called.

void tls_unload(Certificate *certificate)
{
    (void)certificate;
}

Tls *tls_create(Certificate *certificate)
{
    (void)certificate;
    return NULL;
}

void tls_destroy(Tls *tls)
{
    (void)tls;
}

TlsState tls_receive(Tls *tls, const char *bytes, size_t length, Buffer *plain, Buffer *wire)
{
    (void)tls, (void)bytes, (void)length, (void)plain, (void)wire;
    return TLS_FAILED;
}

bool tls_is_mid_record(const Tls *tls)
{
    (void)tls;
    return false;
}

bool tls_send(Tls *tls, const char *bytes, size_t length, Buffer *wire)
{
    (void)tls, (void)bytes, (void)length, (void)wire;
    return false;
}

void tls_finish(Tls *tls, Buffer *wire)
{
    (void)tls, (void)wire;
}
