// An installed binary needs nothing of its sources, nor any optional library, nor root.
#include <unistd.h>

#include "tests/support/client.h"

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
        "PKG_CONFIG_LIBDIR=$PWD/required meson setup b oraksil-* --prefix $PWD/prefix"
        "  -Doptimization=0 -Ddebug=false -Db_lto=false;"
        "meson install -C b; rm -rf b clone oraksil-*; cd prefix;"
        "test -s share/man/man1/oraksil.1; grep -q \"^ExecStart=$PWD/bin/oraksil\" "
        "lib/systemd/system/*",
        folder));
    ASSERT_HAS(setup, "TLS (OpenSSL)");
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
}
