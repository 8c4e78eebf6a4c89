#include "server/options.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol/bind.h"
#include "server/net/web/web.h"

enum { LAST_PORT = 65535, UNSET = -1, FIRST_CODE = 256, DAY = 24 * 60 * 60 };

typedef struct {
    Field field;
    const char *argument, *help;
} Option;

#define OPTION(name, member, ...) FIELD_NAMED(name, Options, member, __VA_ARGS__)
#define PORT(name, port, help)                                                \
    {                                                                         \
        OPTION(name, ports.numbers[port], AS_INT_IN(0, LAST_PORT)), "N", help \
    }
#define LIMIT(name, member, most, help)                            \
    {                                                              \
        OPTION(name, limits.member, AS_INT_IN(1, most)), "N", help \
    }

static const Option table[] = {
    {OPTION("listen", ports.listen, AS_STRING), "ADDRESS", "address to listen on"},
    PORT("port", PORT_TEXT, "main port; 0 takes free ports"),
    PORT("json-port", PORT_JSON, "port for bots, or off (main port + 1)"),
    PORT("web-port", PORT_WEB, "the page and WebSocket, or off (+ 2)"),
    PORT("metrics-port", PORT_METRICS, "/metrics and /healthz on loopback, or off (+ 3)"),
    PORT("tls-port", PORT_TLS, "the main port with TLS, or off (+ 4)"),
    {OPTION("tls-cert", ports.tls_cert, AS_STRING), "FILE", "certificate chain, in PEM"},
    {OPTION("tls-key", ports.tls_key, AS_STRING), "FILE", "its private key"},
    {OPTION("allow-cleartext-login", limits.allow_cleartext_login, AS_BOOL), NULL,
     "take passwords unencrypted from other machines"},
    {OPTION("proxy-protocol", proxy_protocol, AS_STRING), "PORTS",
     "those that expect a PROXY header: text,json or all"},
    {OPTION("proxy-from", proxy_from, AS_STRING), "NETWORKS", "proxies on other machines"},
    {OPTION("web-origins", ports.web_origins, AS_STRING), "URLS",
     "other sites that may open a WebSocket"},
    {OPTION("store", store, AS_STRING), "PATH",
     "SQLite file, or postgres://… (a file in ~/.local/state)"},
    {OPTION("admin-socket", ports.admin_socket, AS_STRING), "PATH",
     "for oraksil admin (the store's path + .sock)"},
    {OPTION("data", data, AS_STRING), "DIR", "files that override the shipped data"},
    {OPTION("lang", lang, AS_STRING), "CODE", "language of new connections"},
    {OPTION("log-format", log_format, AS_ENUM(log_format_names)), "FORMAT", "text or json"},
    LIMIT("max-connections", connections, 1000000, "connections in all"),
    LIMIT("max-address-connections", address_connections, 1000000, "connections from one address"),
    LIMIT("handshake-seconds", handshake_seconds, DAY, "time for a PROXY header and a handshake"),
    LIMIT("line-seconds", line_seconds, DAY, "time to finish a line"),
    LIMIT("idle-seconds", idle_seconds, 366 * DAY, "time without a line"),
    LIMIT("stall-seconds", stall_seconds, DAY, "time for a client to take waiting output"),
    LIMIT("turn-seconds", turn_seconds, 3600, "time for a turn in a room"),
    LIMIT("bank-seconds", bank_seconds, 3 * 3600, "time for all of a seat's turns in a match"),
    LIMIT("max-address-failures", address_failures, 100000,
          "failed logins from one address in 10 min"),
    LIMIT("max-account-failures", account_failures, 100000,
          "failed logins to one account in 10 min"),
    LIMIT("max-signups", signups, 100000, "new accounts from one address in an hour"),
    LIMIT("chat-burst", chat_burst, 100000, "chat lines at once; then one a second"),
    LIMIT("max-memory-mb", memory_mb, 1 << 20, "for matches, output and all else of clients"),
    LIMIT("max-rooms", rooms, 200000, "rooms in all"),
    LIMIT("max-matches", matches, 1024, "unfinished matches of one player"),
    LIMIT("max-all-matches", all_matches, 100000000, "in all; then one a game for each"),
    LIMIT("max-hashes", hashes, 100000, "password checks that wait"),
    LIMIT("max-output-kb", output_kb, 1 << 20, "output that waits for one client"),
    {OPTION("help", help, AS_BOOL), NULL, "show this"},
    {OPTION("version", version, AS_BOOL), NULL, "show the version"},
};

static Options usual_options(void)
{
    Options options = {.ports.listen = "127.0.0.1", .lang = "en", .limits = LIMITS_USUAL};
    for (int port = 0; port < PORTS; port++)
        options.ports.numbers[port] = port == PORT_TEXT ? 4000 : UNSET;
    return options;
}

void options_print_help(void)
{
    puts("Usage: oraksil [OPTION]...        serve the arcade\n"
         "       oraksil admin COMMAND      tell a running server something; alone, it lists them\n"
         "       oraksil check-data [DIR]   load the data files and say what was read\n"
         "       oraksil backup FILE        copy the store, even while a server uses it\n"
         "       oraksil migrate FROM TO    copy a store into an empty one, of either kind\n"
         "       oraksil schema             print the JSON Schema of the protocol\n"
         "       oraksil verify FILE        play exported matches again, and check them\n");
    Options usual = usual_options();
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        int width =
            printf("  --%s %s", option->field.name, option->argument ? option->argument : "");
        printf("%*s%s", MAX(30 - width, 1), "", option->help);
        const Field *field = &option->field;
        if (field->type == FIELD_INT && field_int(field, &usual) != UNSET)
            printf(" (%" PRId64 ")", field_int(field, &usual));
        else if (field->type >= FIELD_ENUM && *field_string(field, &usual))
            printf(" (%s)", field_string(field, &usual));
        puts("");
    }
    puts("\nEach option is also an environment variable: --json-port is ORAKSIL_JSON_PORT.");
}

static bool set(Options *options, const Option *option, const char *value, const char *prefix,
                const char *name)
{
    const Field *field = &option->field;
    bool can_be_off = field->max == LAST_PORT && strcmp(field->name, "port") != 0;
    if (can_be_off && strcmp(value, "off") == 0) {
        field_set_int(field, options, PORT_OFF);
        return true;
    }
    if (*value && bind_word(field, options, value, &(Refusal){0}))
        return true;
    fprintf(stderr, "oraksil: %s%s is \"%s\", but must be ", prefix, name, store_describe(value));
    if (field->type == FIELD_INT)
        fprintf(stderr, "a whole number from %" PRId64 " to %" PRId64 "\n", field->min, field->max);
    else if (field->type == FIELD_ENUM)
        fprintf(stderr, "%s\n", option->help);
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

PRINTF_LIKE(1) static bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("oraksil: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    return false;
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
        if (code < FIRST_CODE && optopt && optopt < FIRST_CODE)
            return complain("unknown option -%c; try --help", optopt);
        if (code < FIRST_CODE) {
            argv[optind - 1][strcspn(argv[optind - 1], "=")] = '\0'; // a value may hold a password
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

static bool derive_ports(Ports *ports)
{
    static const int32_t above_main[PORTS] = {
        [PORT_JSON] = 1, [PORT_WEB] = 2, [PORT_METRICS] = 3, [PORT_TLS] = 4};
    if (!ports->tls_cert != !ports->tls_key)
        return complain("--tls-cert and --tls-key go together");
    if (!ports->tls_cert && ports->numbers[PORT_TLS] >= 0)
        return complain("--tls-port needs --tls-cert and --tls-key");
    if (!ports->tls_cert)
        ports->numbers[PORT_TLS] = PORT_OFF;
    for (int port = 0; port < PORTS; port++) {
        int32_t *number = &ports->numbers[port], main = ports->numbers[PORT_TEXT];
        if (*number == UNSET && port >= PORT_WEB && !web_is_built)
            *number = PORT_OFF;
        if (*number == UNSET)
            *number = main ? main + above_main[port] : 0;
        if (*number > LAST_PORT)
            return complain("there is no port %d; give --%s-port", *number, port_names[port]);
    }
    return true;
}

static bool add_proxied_port(Ports *ports, const char *name)
{
    bool known = false;
    for (int port = 0; port < PORT_METRICS; port++)
        if (strcmp(name, port_names[port]) == 0 || strcmp(name, "all") == 0)
            known = ports->behind_proxy[port] = true;
    return known ||
           complain("--proxy-protocol has \"%s\", but takes text, json, tls, web or all", name);
}

static bool add_proxy(Ports *ports, const char *text)
{
    int count = ports->proxy_count++;
    if (count == MOST_PROXIES)
        return complain("--proxy-from takes up to %d networks", MOST_PROXIES);
    return address_parse(text, &ports->proxies[count].network, &ports->proxies[count].bits) ||
           complain("--proxy-from has \"%s\", but takes such as 10.0.0.5 or 10.0.0.0/8", text);
}

static bool add_each(Ports *ports, const char *list, bool (*add)(Ports *, const char *))
{
    char *copy = memory_string(list ? list : ""), *rest = NULL;
    bool sound = true;
    for (char *item = strtok_r(copy, ", ", &rest); item && sound;
         item = strtok_r(NULL, ", ", &rest))
        sound = add(ports, item);
    free(copy);
    return sound;
}

bool options_parse(Options *options, int argc, char **argv)
{
    *options = usual_options();
    bool given[COUNT_OF(table)] = {0};
    if (!read_arguments(options, argc, argv, given))
        return false;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!given[i] && !set_from_environment(options, &table[i]))
            return false;
    return derive_ports(&options->ports) &&
           add_each(&options->ports, options->proxy_protocol, add_proxied_port) &&
           add_each(&options->ports, options->proxy_from, add_proxy);
}

static char *state_path(const char *name)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return memory_format("%s/oraksil/%s", state, name);
    return home && *home ? memory_format("%s/.local/state/oraksil/%s", home, name) : NULL;
}

char *options_store_path(const Options *options)
{
    return options->store ? memory_string(options->store) : state_path("oraksil.db");
}

char *options_admin_socket(const Options *options)
{
    if (options->ports.admin_socket)
        return memory_string(options->ports.admin_socket);
    if (!options->store || store_is_file(options->store))
        return options->store ? memory_format("%s.sock", options->store)
                              : state_path("oraksil.db.sock");
    int port = options->ports.numbers[PORT_TEXT];
    char name[32];
    snprintf(name, sizeof name, port ? "port-%d.sock" : "process-%d.sock", port ? port : getpid());
    return state_path(name);
}
