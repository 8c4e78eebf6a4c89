#include "server/options.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/bind.h"

enum { LAST_PORT = 65535, UNSET = -1, FIRST_CODE = 256 };

typedef struct {
    Field field;
    const char *argument, *fallback, *help;
} Option;

#define OPTION(name, member, ...) FIELD_NAMED(name, Options, member, __VA_ARGS__)

static const Option table[] = {
    {OPTION("listen", server.listen, AS_STRING), "ADDRESS", "127.0.0.1", "address to listen on"},
    {OPTION("port", server.port, AS_INT_IN(0, LAST_PORT)), "N", "4000",
     "main port; 0 takes free ports"},
    {OPTION("json-port", server.json_port, AS_INT_IN(0, LAST_PORT)), "N", NULL,
     "port for bots (one above the main port)"},
    {OPTION("store", store, AS_STRING), "PATH", NULL,
     "SQLite file ($XDG_STATE_HOME/oraksil/oraksil.db)"},
    {OPTION("data", data, AS_STRING), "DIR", NULL, "files that override the shipped data"},
    {OPTION("lang", lang, AS_STRING), "CODE", "en", "language of new connections"},
    {OPTION("max-connections", server.max_connections, AS_INT_IN(1, 1000000)), "N", "50000",
     "connections in all"},
    {OPTION("stall-seconds", server.stall_seconds, AS_INT_IN(1, 86400)), "N", "10",
     "time for a client to take waiting output"},
    {OPTION("turn-seconds", server.turn_seconds, AS_INT_IN(1, 3600)), "N", "60",
     "time for a turn in a room"},
    {OPTION("help", help, AS_BOOL), NULL, NULL, "show this"},
    {OPTION("version", version, AS_BOOL), NULL, NULL, "show the version"},
};

void options_print_help(void)
{
    puts("Usage: oraksil [OPTION]...        serve the arcade\n"
         "       oraksil check-data [DIR]   load the data files and say what was read\n"
         "       oraksil backup FILE        copy the store, even while a server uses it\n"
         "       oraksil schema             print the JSON Schema of the protocol\n"
         "       oraksil verify FILE        play exported matches again, and check them\n");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        int width =
            printf("  --%s %s", option->field.name, option->argument ? option->argument : "");
        printf("%*s%s", MAX(28 - width, 1), "", option->help);
        if (option->fallback)
            printf(" (%s)", option->fallback);
        puts("");
    }
    puts("\nEach option is also an environment variable: --json-port is ORAKSIL_JSON_PORT.");
}

static bool set(Options *options, const Option *option, const char *value, const char *prefix,
                const char *name)
{
    const Field *field = &option->field;
    if (*value && bind_word(field, options, value, &(Refusal){0}))
        return true;
    fprintf(stderr, "oraksil: %s%s is \"%s\", but must be ", prefix, name, value);
    if (field->type == FIELD_INT)
        fprintf(stderr, "a whole number from %" PRId64 " to %" PRId64 "\n", field->min, field->max);
    else
        fputs(field->type == FIELD_BOOL ? "on or off\n" : "given a value\n", stderr);
    return false;
}

static bool set_from_environment(Options *options, const Option *option)
{
    char name[64];
    snprintf(name, sizeof name, "ORAKSIL_%s", option->field.name);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper(*at));
    const char *value = getenv(name);
    // ORAKSIL_VERSION is a likely name in a deployment's own scripts.
    bool is_action = option->field.offset == offsetof(Options, help) ||
                     option->field.offset == offsetof(Options, version);
    return is_action || !value || !*value || set(options, option, value, "", name);
}

static bool read_arguments(Options *options, int argc, char **argv, bool *given)
{
    struct option known[COUNT_OF(table) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        known[i] = (struct option){table[i].field.name,
                                   table[i].argument ? required_argument : no_argument, NULL,
                                   FIRST_CODE + (int)i};
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == 'h') {
            options->help = true;
            continue;
        }
        if (code < FIRST_CODE) {
            fprintf(stderr,
                    code == ':' ? "oraksil: %s needs a value\n"
                                : "oraksil: unknown option %s; try --help\n",
                    argv[optind - 1]);
            return false;
        }
        const Option *option = &table[code - FIRST_CODE];
        given[code - FIRST_CODE] = true;
        if (!set(options, option, optarg ? optarg : "on", "--", option->field.name))
            return false;
    }
    options->words = argv + optind;
    options->word_count = argc - optind;
    return true;
}

// A port that is not given stands `step` above the main one.
static bool derive_port(int32_t *port, int32_t main_port, int32_t step, const char *name)
{
    if (*port == UNSET)
        *port = main_port ? main_port + step : 0;
    if (*port > LAST_PORT)
        fprintf(stderr, "oraksil: there is no port %d; give %s\n", *port, name);
    return *port <= LAST_PORT;
}

bool options_parse(Options *options, int argc, char **argv)
{
    *options = (Options){.server.json_port = UNSET};
    bool given[COUNT_OF(table)] = {0};
    if (!read_arguments(options, argc, argv, given))
        return false;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (!given[i] && table[i].fallback)
            set(options, &table[i], table[i].fallback, "", "");
        if (!given[i] && !set_from_environment(options, &table[i]))
            return false;
    }
    return derive_port(&options->server.json_port, options->server.port, 1, "--json-port");
}

char *options_store_path(const Options *options)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (options->store)
        return memory_string(options->store);
    if (state && *state == '/')
        return memory_format("%s/oraksil/oraksil.db", state);
    return home && *home ? memory_format("%s/.local/state/oraksil/oraksil.db", home) : NULL;
}
