// The command line and its environment variables.
#pragma once

#include "common/log.h"
#include "server/net/connection/ports.h"
#include "server/runtime/limits.h"

typedef struct {
    Ports ports;
    Limits limits;
    const char *store, *data, *lang, *proxy_protocol, *proxy_from;
    LogFormat log_format;
    bool help, version;
    char **words; // what follows the options: a subcommand and its arguments
    int word_count;
} Options;

// Borrows from `argv` and the environment. On false, one line on standard error has said why.
bool options_parse(Options *options, int argc, char **argv);
void options_print_help(void);
// These are as given or by default, or NULL if there is no home to put them in. The caller frees.
char *options_store_path(const Options *options);
char *options_admin_socket(const Options *options);
