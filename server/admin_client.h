// `oraksil admin`: one command to a running server.
#pragma once

enum { EXIT_USAGE = 2 };

// `words` are the command and its arguments. Prints the answer, and returns the exit status.
int admin_client_run(const char *socket_path, char **words, int count);
