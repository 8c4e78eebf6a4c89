#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>

#include "server/net/tls.h"

enum { LARGEST_RECORD = 16 << 10, MOST_KEY_UPDATES = 4 };

const bool tls_is_built = true;

// OpenSSL reads and writes the caller's buffers, so that an idle connection holds none.
struct Tls {
    SSL *ssl;
    const char *input;
    size_t input_length;
    Buffer *wire;
    int key_updates; // in this input
};

static BIO_METHOD *over_buffers;

static int read_input(BIO *bio, char *bytes, size_t room, size_t *taken)
{
    Tls *tls = BIO_get_data(bio);
    BIO_clear_retry_flags(bio);
    if (tls->key_updates > MOST_KEY_UPDATES)
        return 0;
    if (!(*taken = MIN(room, tls->input_length))) {
        BIO_set_retry_read(bio);
        return 0;
    }
    memcpy(bytes, tls->input, *taken);
    tls->input += *taken;
    tls->input_length -= *taken;
    return 1;
}

static int write_wire(BIO *bio, const char *bytes, size_t length, size_t *written)
{
    buffer_append(((Tls *)BIO_get_data(bio))->wire, bytes, *written = length);
    return 1;
}

static long control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static void make_method(void)
{
    over_buffers = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "buffers");
    BIO_meth_set_read_ex(over_buffers, read_input);
    BIO_meth_set_write_ex(over_buffers, write_wire);
    BIO_meth_set_ctrl(over_buffers, control);
}

// OpenSSL would ask at the terminal.
static int refuse_passphrase(char *room, int size, int writing, void *asked)
{
    (void)room, (void)size, (void)writing;
    *(bool *)asked = true;
    return -1;
}

static void report_error(Report *report, const char *path, const char *what, bool encrypted)
{
    unsigned long error = ERR_peek_error();
    const char *reason = ERR_reason_error_string(error);
    if (ERR_SYSTEM_ERROR(error))
        report_fault(report, path, 0, "%s", strerror(ERR_GET_REASON(error)));
    else if (encrypted)
        report_fault(report, path, 0, "the key has a passphrase; give one without");
    else
        report_fault(report, path, 0, "not %s in PEM form (%s)", what, reason ? reason : "?");
}

static void configure(SSL_CTX *context)
{
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
}

Certificate *tls_load(const char *chain, const char *key, Report *report)
{
    static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
    CRYPTO_THREAD_run_once(&once, make_method);
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    bool encrypted = false;
    size_t faults = report->fault_count;
    if (!context) {
        report_fault(report, chain, 0, "OpenSSL cannot start");
        return NULL;
    }
    configure(context);
    SSL_CTX_set_default_passwd_cb(context, refuse_passphrase);
    SSL_CTX_set_default_passwd_cb_userdata(context, &encrypted);
    // The key goes first, so that one of another certificate shows in the last check.
    if (SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) != 1)
        report_error(report, key, "a private key", encrypted);
    else if (SSL_CTX_use_certificate_chain_file(context, chain) != 1)
        report_error(report, chain, "a certificate", false);
    else if (SSL_CTX_check_private_key(context) != 1)
        report_fault(report, key, 0, "it is not the key of %s", chain);
    SSL_CTX_set_default_passwd_cb_userdata(context, NULL);
    if (report->fault_count == faults)
        return (Certificate *)context;
    SSL_CTX_free(context);
    return NULL;
}

void tls_unload(Certificate *certificate)
{
    SSL_CTX_free((SSL_CTX *)certificate);
}

// Each takes a few bytes to ask for and a derivation to do, so one read could hold a thousand.
static void count_key_update(int writing, int version, int type, const void *message, size_t length,
                             SSL *ssl, void *tls)
{
    (void)version, (void)ssl;
    ((Tls *)tls)->key_updates += !writing && type == SSL3_RT_HANDSHAKE && length &&
                                 *(const uint8_t *)message == SSL3_MT_KEY_UPDATE;
}

Tls *tls_create(Certificate *certificate)
{
    SSL *ssl = SSL_new((SSL_CTX *)certificate);
    BIO *bio = ssl ? BIO_new(over_buffers) : NULL;
    if (!bio) {
        SSL_free(ssl);
        return NULL;
    }
    Tls *tls = memory_copy(&(Tls){.ssl = ssl}, sizeof *tls);
    BIO_set_data(bio, tls);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl, bio, bio);
    SSL_set_msg_callback(ssl, count_key_update);
    SSL_set_msg_callback_arg(ssl, tls);
    SSL_set_accept_state(ssl);
    return tls;
}

void tls_destroy(Tls *tls)
{
    SSL_free(tls->ssl);
    free(tls);
}

// SSL_get_error() needs the thread's error queue empty, so each failure empties it.
static TlsState state_after(const Tls *tls)
{
    int error = SSL_get_error(tls->ssl, 0);
    if (error == SSL_ERROR_WANT_READ)
        return SSL_is_init_finished(tls->ssl) ? TLS_OPEN : TLS_HANDSHAKING;
    ERR_clear_error();
    return error == SSL_ERROR_ZERO_RETURN ? TLS_ENDED : TLS_FAILED;
}

TlsState tls_receive(Tls *tls, const char *bytes, size_t length, Buffer *plain, Buffer *wire)
{
    tls->key_updates = 0;
    tls->input = bytes;
    tls->input_length = length;
    tls->wire = wire;
    do {
        size_t count;
        if (!SSL_read_ex(tls->ssl, buffer_reserve(plain, LARGEST_RECORD), LARGEST_RECORD, &count))
            return state_after(tls);
        plain->length += count;
    } while (tls->input_length || SSL_has_pending(tls->ssl));
    return TLS_OPEN;
}

bool tls_is_mid_record(const Tls *tls)
{
    return strcmp(SSL_rstate_string(tls->ssl), "RB") == 0; // it reads a body
}

bool tls_send(Tls *tls, const char *bytes, size_t length, Buffer *wire)
{
    tls->wire = wire;
    if (SSL_write_ex(tls->ssl, bytes, length, &(size_t){0}))
        return true;
    ERR_clear_error();
    return false;
}

void tls_finish(Tls *tls, Buffer *wire)
{
    tls->wire = wire;
    SSL_shutdown(tls->ssl);
    ERR_clear_error();
}
