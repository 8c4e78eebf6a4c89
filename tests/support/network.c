#include "tests/support/network.h"

#include <netinet/in.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

static void write_proc(const char *name, const char *text)
{
    FILE *file = fopen(FORMAT("/proc/self/%s", name), "w");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void network_isolate(const char *const *addresses)
{
    uid_t user = getuid();
    gid_t group = getgid();
    REQUIRE(unshare(CLONE_NEWNET | (user ? CLONE_NEWUSER : 0)) == 0);
    if (user) {
        write_proc("setgroups", "deny");
        write_proc("uid_map", FORMAT("0 %d 1", user));
        write_proc("gid_map", FORMAT("0 %d 1", group));
    }
    REQUIRE(process_run(ARGS("ip", "link", "set", "lo", "up")).status == 0);
    for (; *addresses; addresses++)
        REQUIRE(
            process_run(ARGS("ip", "address", "add", *addresses, "dev", "lo", "nodad")).status ==
            0);
}

int network_free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(bind(probe, (struct sockaddr *)&address, sizeof address) == 0 &&
            getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    close(probe);
    return ntohs(address.sin_port);
}

void network_start_haproxy(const char *sections, int port)
{
    const char *path = test_write(
        "haproxy.cfg", FORMAT("global\n maxconn 500\ndefaults\n mode tcp\n timeout connect 5s\n"
                              " timeout client 5m\n timeout server 5m\n%s\n"
                              "frontend started\n bind 127.0.0.1:%d\n",
                              sections, port));
    process_serve(ARGS("haproxy", "-db", "-f", path), -1);
    AWAIT(client_try_connect("127.0.0.1", port, NULL));
}
