// Usage: load WORKLOAD PORT SERVER_PID CONNECTIONS DEPTH SECONDS [ARGUMENT [ACCOUNT_PREFIX]]
//
// Each connection to the loopback port sends DEPTH requests, waits for all their replies, and
// repeats. With ACCOUNT_PREFIX it first registers. Prints one JSON line; a wrong reply ends it.
// LOAD_TRANSPORT may be `tls` or `websocket`.
#include "tests/bench/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>

#include "tests/bench/measure.h"

enum { WARM_UP_SHARE = 4 };

static const Workload *workload;
static Latencies latencies;

static void send_round(Client *client)
{
    client->out.length = 0;
    for (int i = 0; i < client->depth; i++) {
        client->slots[i].id = client->next_id++ % 1000000;
        workload->ask(client, &client->slots[i]);
    }
    client->answered = 0;
    client->sent_at = measure_now();
    link_send(&client->link, &client->out);
}

// Reads once, and returns how many whole replies came. Greetings are only counted.
static int receive(Client *client, bool greeting)
{
    Buffer *in = &client->in;
    link_receive(&client->link, in);
    uint64_t waited = measure_now() - client->sent_at;
    char *at = buffer_string(in);
    int count = 0;
    for (char *end; (end = memmem(at, in->length - (size_t)(at - in->data), workload->terminator,
                                  strlen(workload->terminator)));
         count++) {
        *end = '\0';
        if (greeting ? strstr(at, "\"ok\":false") != NULL
                     : !workload->check(client, &client->slots[client->answered++], at))
            measure_fail(at);
        latencies_add(&latencies, waited);
        at = end + strlen(workload->terminator);
    }
    buffer_splice(in, 0, (size_t)(at - in->data), NULL, 0);
    return count;
}

static void open_client(Client *client, int port, const char *account_prefix)
{
    link_open(&client->link, port);
    bool must_speak = client->link.tls && !*workload->opening; // that port waits to be told of JSON
    buffer_append_string(&client->out, must_speak ? "{\"op\":\"ping\"}\n" : workload->opening);
    if (account_prefix)
        buffer_printf(&client->out,
                      "{\"op\":\"register\",\"name\":\"%s%d\",\"password\":\"benchmark\"}\n",
                      account_prefix, client->number);
    link_send(&client->link, &client->out);
    for (int waiting = workload->greetings + must_speak + (account_prefix != NULL); waiting > 0;)
        waiting -= receive(client, true);
}

static void run_for(int poller, uint64_t nanoseconds)
{
    struct epoll_event ready[256];
    for (uint64_t end = measure_now() + nanoseconds; measure_now() < end;) {
        int count = epoll_wait(poller, ready, COUNT_OF(ready), 5000);
        if (count == 0)
            measure_fail("no reply for 5 s");
        for (int i = 0; i < count; i++) {
            Client *client = ready[i].data.ptr;
            receive(client, false);
            if (client->answered == client->depth)
                send_round(client);
        }
    }
}

int main(int argc, char **argv)
{
    for (workload = workloads; argc >= 7 && workload->name && strcmp(workload->name, argv[1]) != 0;)
        workload++;
    if (argc < 7 || !workload->name)
        measure_fail("usage: load WORKLOAD PORT SERVER_PID CONNECTIONS DEPTH SECONDS [ARGUMENT "
                     "[ACCOUNT_PREFIX]]");
    int port = measure_number(argv[2], 65535), server = measure_number(argv[3], INT32_MAX);
    int count = measure_number(argv[4], 20000), depth = measure_number(argv[5], MOST_DEPTH);
    uint64_t duration = (uint64_t)measure_number(argv[6], 600) * 1000000000;
    workload_argument = argc > 7 ? argv[7] : "";
    workloads_init();

    static Client *clients;
    clients = memory_zeroed((size_t)count * sizeof *clients);
    int poller = epoll_create1(0);
    for (int i = 0; i < count; i++) {
        clients[i] = (Client){.number = i, .depth = depth, .next_id = i * 1000};
        open_client(&clients[i], port, argc > 8 ? argv[8] : NULL);
        epoll_ctl(poller, EPOLL_CTL_ADD, clients[i].link.socket,
                  &(struct epoll_event){EPOLLIN, {.ptr = &clients[i]}});
    }
    for (int i = 0; i < count; i++)
        send_round(&clients[i]);
    run_for(poller, duration / WARM_UP_SHARE);

    latencies_clear(&latencies);
    matches_finished = 0;
    uint64_t cpu = measure_cpu(server), start = measure_now();
    run_for(poller, duration);
    latencies_print(&latencies, measure_now() - start, measure_cpu(server) - cpu, matches_finished);
    return EXIT_SUCCESS;
}
