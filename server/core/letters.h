// Every kind of letter and inquiry between nodes, and who must know when nodes come and go.
#pragma once

#include "server/core/inquiry.h"

extern const LetterKind letter_question, letter_answer, letter_arrive, letter_request,
    letter_depart, letter_report, letter_waiting, letter_lobby, letter_whisper, letter_challenge,
    letter_announce, letter_disconnect, letter_sanctions, letter_taken;
extern const Matter matter_who, matter_rooms, matter_find, matter_place, matter_release;

// NULL if there is none of that name, which may be NULL too.
const LetterKind *letters_find(const char *name);
const Matter *letters_find_matter(const char *name);
void letters_forget_node(Arcade *arcade, int64_t node);
// The others had given this node up.
void letters_start_afresh(Arcade *arcade);
// Letters get through again, without a long wait.
void letters_resume(Arcade *arcade);
