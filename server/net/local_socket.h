// A Unix socket for its owner alone, at a path of any length. On -1, errno says why.
#pragma once

// Takes the place of one that a dead server left. Call it before any thread starts.
int local_socket_bind(const char *path);
int local_socket_connect(const char *path);
