// Every language, and the other names that their tables give to commands, games and moves.
#pragma once

#include "protocol/language.h"

// Of the rows that only the web page reads.
#define LANGUAGES_PAGE_PREFIX "ui."

// In the place of a game, for the rows `alias.value.WORD`: options, modes and topics of help.
#define LANGUAGES_VALUES "value"

typedef struct {
    char *word;         // folded, without spaces
    const char *target; // the row's id after "alias.": `help`, `rogue` or `rogue.attack`
} Alias;

typedef struct {
    Buffer all;             // Language *, English first
    Buffer aliases;         // Alias
    bool starts_alias[256]; // by byte, so that most lines need no search
} Languages;

// `folders` ends with NULL, and later ones override earlier ones. `messages` are those to compile.
void languages_load(Languages *languages, const char *const *folders, Span messages,
                    Report *report);
void languages_fini(Languages *languages);
const Language *languages_find(const Languages *languages, const char *code);
// Appends the languages' codes, with commas between them.
void languages_list(const Languages *languages, Buffer *out);

// What the first words of `*line` are another name for, or NULL; on a match, `*line` moves past
// them. With a `game` it is one of that game's moves, and otherwise a command or a game.
const char *languages_resolve_alias(const Languages *languages, const char *game, char **line);
