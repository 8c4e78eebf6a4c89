// UTF-8 text, through utf8proc.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

// The length of the longest valid start of `text`.
size_t unicode_valid_length(const char *text, size_t length);
bool unicode_is_ascii(const char *text, size_t length);
size_t unicode_count(const char *text);
// The bytes of the character that `text` starts with.
size_t unicode_first_length(const char *text);
// Terminal columns, not counting colour sequences.
size_t unicode_width(const char *text, size_t length);

// These take valid UTF-8, and the caller frees the result.
char *unicode_nfc(const char *text);
char *unicode_nfkc(const char *text);
char *unicode_fold(const char *text); // NFKC without letter case

// Whether every character is a visible letter, a decimal digit, or one of `others`.
bool unicode_is_word(const char *text, const char *others);
// Appends with U+FFFD for all that a terminal would act on: controls, direction marks, bad bytes.
void unicode_append_inert(Buffer *out, const char *text);
// Cuts spaces from both ends, in place.
char *unicode_trim(char *text);
// Insertions, deletions, changes and swaps of bytes between two short words.
size_t unicode_distance(const char *a, const char *b);
