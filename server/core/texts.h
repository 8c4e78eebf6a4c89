// Every language, and the other names that their tables give to commands, games and moves.
#pragma once

#include "protocol/language.h"

// Of the rows that only the web page reads.
#define TEXTS_PAGE_PREFIX "ui."

typedef struct {
    char *word;         // folded, without spaces
    const char *target; // the row's id after "alias.": `help`, `rogue` or `rogue.attack`
} Alias;

typedef struct {
    Buffer languages; // Language *, English first
    Buffer aliases;   // Alias
} Texts;

// `folders` ends with NULL, and later ones override earlier ones. `messages` are those to compile.
void texts_load(Texts *texts, const char *const *folders, Span messages, Report *report);
void texts_fini(Texts *texts);
const Language *texts_language(const Texts *texts, const char *code);
// Appends the languages' codes, with commas between them.
void texts_list_languages(const Texts *texts, Buffer *out);

// What the first words of `*line` are another name for, or NULL; on a match, `*line` moves past
// them. With a `game` it is one of that game's moves, and otherwise a command or a game.
const char *texts_resolve_alias(const Texts *texts, const char *game, char **line);
