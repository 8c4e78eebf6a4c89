// Which names look alike, after the skeletons of Unicode's UTS #39.
#pragma once

// Two names that could be taken for each other give the same text, without capitals or accents.
// Takes valid UTF-8; the caller frees the result.
char *likeness_of(const char *name);
