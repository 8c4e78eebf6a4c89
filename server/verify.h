#pragma once

#include "server/content/content.h"

// Plays again each match of a file that holds a reply to `replay` or `export`, and prints what it
// finds. Returns whether all of them hold.
bool verify_file(const char *path, const Content *content);
