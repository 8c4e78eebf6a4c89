// Clients that others have written agree with the web port.
#include <stdlib.h>
#include <sys/resource.h>

#include "tests/support/web.h"

LOCAL_TEST_EACH(pythons_websockets_plays, 2)
{
    Identity identity = identity_make("localhost");
    Server *server = server_start(round ? ARGS(WITH_TLS(identity)) : NULL);
    const char *python = getenv("ORAKSIL_TEST_PYTHON");
    const char *script = SOURCE_ROOT "/tests/heavy/websocket_client.py";
    Ran ran = process_run(
        ARGS(python && *python ? python : "/usr/bin/python3", "-B", script,
             FORMAT("ws%s://localhost:%d/", round ? "s" : "", server_port(server, "web")),
             round ? identity.chain : NULL));
    ck_assert_msg(ran.status == 0, "%.2000s", ran.err);
}

static const char *curl(const char *version, const char *trusted, const char *url)
{
    return process_run(ARGS("curl", "-sS", "--fail", "--noproxy", "*", "--cacert", trusted, version,
                            url, url))
        .out;
}

LOCAL_TEST(curl_reads_in_each_version_of_http)
{
    static const char *const versions[] = {"--http1.0", "--http1.1", "--http2"};
    Identity identity = identity_make("localhost");
    Server *server = server_start(ARGS(WITH_TLS(identity)));
    const char *page = test_read(SOURCE_ROOT "/data/web/index.html", NULL);
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const char *health = FORMAT("http://127.0.0.1:%d/healthz", server_port(server, "metrics"));
        const char *home = FORMAT("https://localhost:%d/", server_port(server, "web"));
        ck_assert_str_eq(curl(versions[i], identity.chain, health), "ok\nok\n");
        ck_assert(strcmp(curl(versions[i], identity.chain, home), FORMAT("%s%s", page, page)) == 0);
    }
}

LOCAL_TEST(a_containers_descriptor_limit_lets_thousands_in)
{
    enum { COUNT = 2700 };
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = COUNT + 100;
    REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
    setenv("LD_PRELOAD", VAST_LIMIT_LIBRARY, true);
    Server *server = server_start(NULL);
    unsetenv("LD_PRELOAD");
    for (int i = 0; i < COUNT; i++)
        web_bot(server);
    ck_assert_int_eq(web_metric(server, "connections"), COUNT);
}
