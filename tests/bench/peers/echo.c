/* The ceiling for a libuv server: one read, one uv_try_write, no parsing.
 *
 *   cc -O2 -o echo echo.c -luv && ./echo PORT     (binds 127.0.0.1)
 *
 * It queues nothing: a client that fills its socket buffer is disconnected.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static void on_close(uv_handle_t *handle)
{
    free(handle);
}

static void on_alloc(uv_handle_t *handle, size_t suggested, uv_buf_t *buf)
{
    static char shared[65536];
    (void)handle, (void)suggested;
    *buf = uv_buf_init(shared, sizeof shared);
}

static void on_read(uv_stream_t *client, ssize_t n, const uv_buf_t *buf)
{
    if (n == 0)
        return;
    uv_buf_t reply = uv_buf_init(buf->base, (unsigned)n);
    if (n < 0 || uv_try_write(client, &reply, 1) != n)
        uv_close((uv_handle_t *)client, on_close);
}

static void on_connection(uv_stream_t *server, int status)
{
    uv_tcp_t *client = status ? NULL : malloc(sizeof *client);
    if (!client)
        return;
    uv_tcp_init(server->loop, client);
    if (uv_accept(server, (uv_stream_t *)client) || uv_tcp_nodelay(client, 1) ||
        uv_read_start((uv_stream_t *)client, on_alloc, on_read))
        uv_close((uv_handle_t *)client, on_close);
}

int main(int argc, char **argv)
{
    uv_tcp_t server;
    struct sockaddr_in address;
    if (argc != 2) {
        fputs("usage: echo PORT\n", stderr);
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);
    uv_ip4_addr("127.0.0.1", (int)strtol(argv[1], NULL, 10), &address);
    uv_tcp_init(uv_default_loop(), &server);
    int error = uv_tcp_bind(&server, (struct sockaddr *)&address, 0);
    if (!error)
        error = uv_listen((uv_stream_t *)&server, 4096, on_connection);
    if (error) {
        fprintf(stderr, "echo: %s\n", uv_strerror(error));
        return 1;
    }
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
