// An installed binary needs nothing of its sources, nor any optional library, nor root.
#include <unistd.h>

#include "tests/support/client.h"
#include "tests/support/network.h"

static const char *run(const char *script)
{
    Ran ran = process_run(ARGS("sh", "-ec", script));
    ck_assert_msg(ran.status == 0, "%s\n%.1000s%.1000s", script, ran.out, ran.err);
    return ran.out;
}

static void remove_folder(void *folder)
{
    run(FORMAT("rm -rf '%s'", (char *)folder));
}

// It takes what is committed, by way of a clone and of the archive that meson dist makes of that.
LOCAL_TEST(an_archive_built_with_only_the_required_libraries_serves_a_game)
{
    char *folder = FORMAT("/tmp/oraksil-install-XXXXXX"); // where any user can reach it
    REQUIRE(mkdtemp(folder));
    test_defer(remove_folder, folder);
    const char *setup = run(FORMAT(
        "cd %s; chmod 777 .; mkdir required; git clone -q 'file://" SOURCE_ROOT "' clone;"
        "meson setup clone/b clone >/dev/null; meson dist -C clone/b --no-tests --formats gztar;"
        "tar xf clone/b/meson-dist/*.tar.gz;"
        "for name in libuv libcjson sqlite3 libsodium libutf8proc; do"
        "  cp $(pkg-config --variable pcfiledir $name)/$name.pc required; done;"
        "sed -i 's/^Version:.*/Version: 1.43.0/' required/libuv.pc;" // Ubuntu 22.04's
        "PKG_CONFIG_LIBDIR=$PWD/required meson setup b oraksil-* --prefix $PWD/prefix"
        "  -Doptimization=0 -Ddebug=false -Db_lto=false;"
        "meson install -C b; rm -rf b clone oraksil-*; cd prefix;"
        "test -s share/man/man1/oraksil.1; grep -q \"^ExecStart=$PWD/bin/oraksil\" "
        "lib/systemd/system/*",
        folder));
    ASSERT_HAS(setup, "TLS (OpenSSL)");
    const char *manual = FORMAT("%s/prefix/share/doc/oraksil", folder);
    run(FORMAT("test -s %s/protocol/README.md", manual));
    ASSERT_LACKS(run(FORMAT("nm -u %s/prefix/bin/oraksil", folder)), "uv_available_parallelism");
    const char *binary = FORMAT("%s/prefix/bin/oraksil", folder);
    ASSERT_HAS(run(FORMAT("%s --version", binary)), "built without TLS");
    ASSERT_HAS(
        process_run(ARGS(binary, "--store", server_store(), "--tls-cert", "a", "--tls-key", "b"))
            .err,
        "built without OpenSSL");

    const char *demote = getuid() ? "" : "setpriv --reuid 65534 --regid 65534 --clear-groups";
    const char *log = process_serve(
        ARGS("sh", "-c",
             FORMAT("XDG_STATE_HOME=%s/state exec %s %s --port 0", folder, demote, binary)),
        -1);
    Server server = {.host = "127.0.0.1"};
    AWAIT(strchr(server.ready = test_read(log, NULL), '\n'));
    server.json_port = server_port(&server, "json");
    Client *bot = bot_register(&server, "ann");
    bot_finish(bot, OK(bot, "{'op':'new','game':'hangman'}"));
    run(FORMAT("%s/scripts/bots/baseball.py --port %d solo 3", manual, server.json_port));
}

static const char *unit_setting(const char *name)
{
    const char *unit = test_read(SOURCE_ROOT "/server/oraksil.service.in", NULL);
    const char *line = strstr(unit, FORMAT("\n%s=", name));
    ck_assert_msg(line, "the unit has no %s", name);
    line = strchr(line, '=') + 1;
    return FORMAT("%.*s", (int)strcspn(line, "\n"), line);
}

LOCAL_TEST(the_unit_never_gives_up_starting)
{
    ck_assert_str_eq(unit_setting("StartLimitIntervalSec"), "0");
    ck_assert_str_eq(unit_setting("Restart"), "on-failure");
    ck_assert_int_ge(strtol(unit_setting("RestartSec"), NULL, 10), 1);
    // A late database or address must not end as a wrong option does.
    int final = (int)strtol(unit_setting("RestartPreventExitStatus"), NULL, 10);
    ck_assert_int_eq(oraksil_run(ARGS("--prot")).status, final);
    const char *absent = FORMAT("postgres:///arcade?host=%s", test_path(""));
    ck_assert_int_eq(oraksil_run(ARGS("--port", "0", "--store", absent)).status, 1);
    network_isolate(ARGS(NULL));
    Ran early = oraksil_run(ARGS("--listen", "203.0.113.7", "--store", server_store()));
    ck_assert(early.status == 1 && strstr(early.err, "cannot listen"));
}

// systemd leaves the files of a state folder as they are, once the folder has the right owner.
LOCAL_TEST(the_unit_takes_over_a_backup_that_root_has_put_in_place)
{
    const char *prepare = unit_setting("ExecStartPre");
    ck_assert_int_eq(*prepare++, '+'); // as root
    if (getuid())                      // only root can give a file away
        return;
    char *folder = FORMAT("/tmp/oraksil-state-XXXXXX");
    REQUIRE(mkdtemp(folder));
    test_defer(remove_folder, folder);
    bot_register(server_start(NULL), "ann");
    run(FORMAT("cd %s; chmod 755 .; cp " ORAKSIL_BINARY
               " .; mkdir private; chown 65534:65534 private;"
               "ln -s private state; ./oraksil backup --store %s state/oraksil.db;"
               "$(echo '%s' | sed \"s|/var/lib/oraksil|$PWD/state|g\");"
               "setpriv --reuid 65534 --regid 65534 --clear-groups"
               "  ./oraksil backup --store state/oraksil.db state/again.db",
               folder, server_store(), prepare));
}
