// What the kernel does with a client's socket.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/support/client.h"

static int port_of(int socket, bool of_peer)
{
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    if (of_peer)
        getpeername(socket, (struct sockaddr *)&address, &size);
    else
        getsockname(socket, (struct sockaddr *)&address, &size);
    return address.sin_port;
}

// A copy of the server's descriptor for this client.
static int other_end(const Server *server, const Client *client)
{
    int process = (int)syscall(SYS_pidfd_open, server->pid, 0), found = -1;
    for (int number = 0; number < 100 && found < 0; number++) {
        int copy = (int)syscall(SYS_pidfd_getfd, process, number, 0);
        if (copy >= 0 && port_of(copy, true) == port_of(client->socket, false))
            found = copy;
        else if (copy >= 0)
            close(copy);
    }
    close(process);
    REQUIRE(found >= 0);
    return found;
}

static int option_of(int socket, int level, int name)
{
    int value = 0;
    REQUIRE(getsockopt(socket, level, name, &value, &(socklen_t){sizeof value}) == 0);
    return value;
}

LOCAL_TEST(an_idle_player_outlasts_minutes_without_a_network_but_not_for_ever)
{
    Server *server = server_start(NULL);
    int socket = other_end(server, bot_connect(server));
    int gap =
        option_of(socket, IPPROTO_TCP, TCP_KEEPINTVL) * option_of(socket, IPPROTO_TCP, TCP_KEEPCNT);
    ck_assert(option_of(socket, SOL_SOCKET, SO_KEEPALIVE));
    ck_assert(option_of(socket, IPPROTO_TCP, TCP_NODELAY));
    ck_assert(gap >= 120 && gap + option_of(socket, IPPROTO_TCP, TCP_KEEPIDLE) <= 600);
    close(socket);
}

// Clients differ in which of its two bytes they mark as urgent.
TEST_EACH(telnets_synch_leaves_the_next_line_whole, 2)
{
    Client *person = person_connect(server_any());
    REQUIRE(send(person->socket, "\xff\xf2", 1 + round, MSG_OOB) == 1 + round);
    client_send(person, round ? "" : "\xf2");
    ASSERT_HAS(person_type(person, "lang en"), "Now in English");
}
