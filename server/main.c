#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "server/admin_client.h"
#include "server/app/registry.h"
#include "server/app/schema.h"
#include "server/net/server.h"
#include "server/net/tls.h"
#include "server/net/web/web.h"
#include "server/options.h"
#include "server/store/internal.h"
#include "server/verify.h"

// Beside an installed binary, wherever its prefix has been moved to; otherwise in the sources.
static char *find_shipped_data(void)
{
    char program[PATH_MAX];
    size_t size = sizeof program;
    if (uv_exepath(program, &size) == 0) {
        *strrchr(program, '/') = '\0';
        char *beside = memory_format("%s/%s", program, ORAKSIL_DATA_FROM_BINARY);
        char *installed = realpath(beside, NULL);
        free(beside);
        if (installed)
            return installed;
    }
    return memory_string(ORAKSIL_SOURCE_DATA);
}

static Content *load_content(const char *overrides, Report *report)
{
    char *shipped = find_shipped_data();
    Content *content = content_load(shipped, overrides, registry_text_messages(), report);
    free(shipped);
    return content;
}

// On NULL, one line has named the first fault.
static Content *require_content(const Options *options)
{
    Report report = {0};
    Content *content = load_content(options->data, &report);
    if (!content) {
        const char *faults = buffer_string(&report.faults);
        fprintf(stderr, "oraksil: %.*s", (int)strcspn(faults, "\n"), faults);
        if (report.faults_listed > 1)
            fprintf(stderr, " (oraksil check-data lists %zu more)", report.faults_listed - 1);
        fputs("\n", stderr);
    }
    report_fini(&report);
    return content;
}

static int check_data(const Options *options)
{
    Report report = {0};
    Content *content =
        load_content(options->word_count > 1 ? options->words[1] : options->data, &report);
    if (content) {
        printf("%sno faults\n", buffer_string(&report.notes));
        content_release(content);
    } else {
        fprintf(stderr, "%s%zu fault(s)", buffer_string(&report.faults), report.faults_listed);
        if (report.fault_count > report.faults_listed)
            fprintf(stderr, ", and up to %zu more that are not listed",
                    report.fault_count - report.faults_listed);
        fputs("\n", stderr);
    }
    report_fini(&report);
    return content ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int print_schema(const Options *options)
{
    (void)options;
    Buffer schema = {0};
    schema_write(&schema);
    fputs(buffer_string(&schema), stdout);
    buffer_fini(&schema);
    return EXIT_SUCCESS;
}

static int verify(const Options *options)
{
    Content *content = require_content(options);
    bool verified = content && verify_file(options->words[1], content);
    if (content)
        content_release(content);
    return verified ? EXIT_SUCCESS : EXIT_FAILURE;
}

static char *require_store_path(const Options *options)
{
    char *path = options_store_path(options);
    if (!path)
        fputs("oraksil: neither XDG_STATE_HOME nor HOME is set; give --store\n", stderr);
    return path;
}

static int backup(const Options *options)
{
    char *path = require_store_path(options);
    const char *target = options->words[1];
    Buffer error = {0};
    bool copied = path && store_backup(path, target, &error);
    if (copied)
        printf("copied %s to %s\n", path, target);
    else if (path)
        fprintf(stderr, "oraksil: cannot copy %s to %s: %s\n", store_describe(path),
                store_describe(target), buffer_string(&error));
    buffer_fini(&error);
    free(path);
    return copied ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int migrate(const Options *options)
{
    Buffer error = {0};
    bool copied = store_copy(options->words[1], options->words[2], &error);
    if (copied)
        puts("copied the store; start every server on the new one");
    else
        fprintf(stderr, "oraksil: cannot migrate: %s\n", buffer_string(&error));
    buffer_fini(&error);
    return copied ? EXIT_SUCCESS : EXIT_FAILURE;
}

static Store *require_store(const Options *options)
{
    char *path = require_store_path(options);
    Buffer error = {0};
    Store *store = path ? store_open(path, &error) : NULL;
    if (path && !store)
        fprintf(stderr, "oraksil: cannot use the store %s: %s\n", store_describe(path),
                buffer_string(&error));
    buffer_fini(&error);
    free(path);
    return store;
}

static int serve(const Options *options)
{
    Content *content = require_content(options);
    if (!content)
        return EXIT_FAILURE;
    int status = EXIT_FAILURE;
    App app = {.runtime = {.content = content,
                           .limits = options->limits,
                           .language = languages_find(&content->languages, options->lang)}};
    if (!app.runtime.language) {
        Buffer codes = {0};
        languages_list(&content->languages, &codes);
        fprintf(stderr, "oraksil: --lang is \"%s\", but must be one of %s\n", options->lang,
                buffer_string(&codes));
        buffer_fini(&codes);
        status = EXIT_USAGE;
    } else if ((app.runtime.store = require_store(options))) {
        Ports ports = options->ports;
        char *socket_path = options_admin_socket(options);
        ports.admin_socket = socket_path;
        status = server_run(&ports, &app);
        free(socket_path);
        store_close(app.runtime.store);
    }
    content_release(content);
    return status;
}

static int admin(const Options *options)
{
    char *path = options_admin_socket(options);
    int status = admin_client_run(path ? path : "", options->words + 1, options->word_count - 1);
    free(path);
    return status;
}

static void print_version(void)
{
    puts("oraksil " ORAKSIL_VERSION);
    if (!tls_is_built)
        puts("built without TLS (OpenSSL)");
    if (!web_is_built)
        puts("built without the web page and metrics (llhttp, wslay, OpenSSL)");
    if (!store_has_postgres)
        puts("built without PostgreSQL, and so for one node (libpq)");
}

static const struct {
    const char *name, *usage;
    int fewest, most; // arguments
    int (*run)(const Options *options);
} subcommands[] = {
    {"admin", "COMMAND", 0, INT_MAX, admin}, {"check-data", "[DIR]", 0, 1, check_data},
    {"backup", "FILE", 1, 1, backup},        {"migrate", "FROM TO", 2, 2, migrate},
    {"schema", "", 0, 0, print_schema},      {"verify", "FILE", 1, 1, verify},
};

static int run_subcommand(const Options *options)
{
    int count = options->word_count - 1;
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(subcommands[i].name, options->words[0]) != 0)
            continue;
        if (count >= subcommands[i].fewest && count <= subcommands[i].most)
            return subcommands[i].run(options);
        fprintf(stderr, "oraksil: usage: oraksil %s %s\n", subcommands[i].name,
                subcommands[i].usage);
        return EXIT_USAGE;
    }
    fprintf(stderr, "oraksil: unknown command \"%s\"; try --help\n",
            store_describe(options->words[0]));
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    Options options;
    if (!options_parse(&options, argc, argv))
        return EXIT_USAGE;
    if (options.help || options.version) {
        if (options.help)
            options_print_help();
        else
            print_version();
        return EXIT_SUCCESS;
    }
    log_set_format(options.log_format);
    if (sodium_init() < 0) {
        fputs("oraksil: libsodium cannot start\n", stderr);
        return EXIT_FAILURE;
    }
    return options.word_count ? run_subcommand(&options) : serve(&options);
}
