// The floor for a broadcast: whatever comes in, one fixed line goes out to every client.
// Usage: fanout PORT. It binds 127.0.0.1, and greets each client with "ready".
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { MOST_CLIENTS = 10100, UPDATE_BYTES = 390 }; // as long as a duel's update

static uv_tcp_t clients[MOST_CLIENTS];
static int count;

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    static char shared[4096];
    (void)handle, (void)suggested;
    *buffer = uv_buf_init(shared, sizeof shared);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    (void)buffer;
    if (length < 0)
        uv_close((uv_handle_t *)stream, NULL);
    char line[UPDATE_BYTES] = "judged";
    memset(line + strlen(line), ' ', sizeof line - strlen(line));
    line[sizeof line - 1] = '\n';
    for (int i = 0; length > 0 && i < count; i++)
        if (!uv_is_closing((uv_handle_t *)&clients[i]))
            uv_try_write((uv_stream_t *)&clients[i], &(uv_buf_t){line, sizeof line}, 1);
}

static void on_connection(uv_stream_t *server, int status)
{
    if (status || count == MOST_CLIENTS)
        exit(EXIT_FAILURE);
    uv_tcp_t *client = &clients[count++];
    uv_tcp_init(server->loop, client);
    uv_accept(server, (uv_stream_t *)client);
    uv_tcp_nodelay(client, 1);
    uv_read_start((uv_stream_t *)client, on_allocate, on_read);
    uv_try_write((uv_stream_t *)client, &(uv_buf_t){"ready\n", 6}, 1);
}

int main(int argc, char **argv)
{
    static uv_tcp_t server;
    struct sockaddr_in address;
    signal(SIGPIPE, SIG_IGN);
    uv_ip4_addr("127.0.0.1", argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0, &address);
    uv_tcp_init(uv_default_loop(), &server);
    if (uv_tcp_bind(&server, (struct sockaddr *)&address, 0) ||
        uv_listen((uv_stream_t *)&server, 4096, on_connection))
        return EXIT_FAILURE;
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
