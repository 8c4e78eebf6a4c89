#include "server/core/letters.h"

#include "server/core/away.h"
#include "server/core/player.h"
#include "server/core/room.h"
#include "server/core/stand_in.h"

static const LetterKind *const kinds[] = {
    &letter_request, &letter_report,   &letter_arrive,     &letter_depart,   &letter_question,
    &letter_answer,  &letter_waiting,  &letter_lobby,      &letter_whisper,  &letter_challenge,
    &letter_taken,   &letter_announce, &letter_disconnect, &letter_sanctions};
static const Matter *const matters[] = {&matter_who, &matter_rooms, &matter_find, &matter_place,
                                        &matter_release};

const LetterKind *letters_find(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i]->message.name, name) == 0)
            return kinds[i];
    return NULL;
}

const Matter *letters_find_matter(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(matters); i++)
        if (strcmp(matters[i]->name, name) == 0)
            return matters[i];
    return NULL;
}

void letters_forget_node(Arcade *arcade, int64_t node)
{
    inquiries_stop_awaiting(arcade);
    aways_forget_node(arcade, node);
    stand_ins_forget_node(arcade, node);
}

// Its rooms were declared void, its players may be elsewhere, and it has missed letters.
void letters_start_afresh(Arcade *arcade)
{
    while (arcade->rooms)
        room_close(arcade->rooms, "shutdown");
    for (Registration *registration = arcade->registrations; registration;
         registration = registration->hh.next)
        saver_touch(registration->player);
    cluster_send(arcade, NODE_HERE, &letter_sanctions, NULL);
}

void letters_resume(Arcade *arcade)
{
    LIST_EACH (&arcade->backstage, Session, link, session)
        session_wake(session);
}
