// The command line and its environment variables.
#pragma once

#include "server/net/server.h"

typedef struct {
    ServerSettings server;
    const char *store, *data, *lang;
    bool help, version;
    char **words; // what follows the options: a subcommand and its arguments
    int word_count;
} Options;

// Borrows from `argv` and the environment. On false, one line on standard error has said why.
bool options_parse(Options *options, int argc, char **argv);
void options_print_help(void);
// The store's path, given or by default; NULL if there is no home to put it in. The caller frees.
char *options_store_path(const Options *options);
