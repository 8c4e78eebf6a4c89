#include "server/core/house_bot.h"

#include "server/core/shared_match.h"
#include "server/core/table.h"

typedef struct {
    Job job;
    Arcade *arcade;
    char code[ROOM_CODE_SIZE];
    const Content *content;
    Match *match;
    int seat;
    Strength strength;
    Key whim;
    char move[ADVICE_SIZE];
} Thought;

static void think(Job *job)
{
    Thought *thought = CONTAINER_OF(job, Thought, job);
    const Match *match = thought->match;
    GameScratch view;
    Random random = random_stream(&thought->whim, 0, 0);
    const DataTable *data = thought->content->games[match->game].tables;
    games[match->game]->advise(&(Advice){shared_match_view(match, thought->seat, &view).object,
                                         data, thought->strength, &random},
                               thought->move);
}

static void on_thought(Job *job)
{
    Thought *thought = CONTAINER_OF(job, Thought, job);
    arcade_job_done(thought->arcade, LANE_THINK);
    const Room *room = room_find(thought->arcade, thought->code);
    if (room && room->match && room->match->id == thought->match->id &&
        shared_match_awaits(room->match, thought->seat) &&
        shared_match_turn(room->match, thought->seat) ==
            shared_match_turn(thought->match, thought->seat))
        table_play_bot(room->seated[thought->seat], thought->move);
    match_destroy(thought->match);
    free(thought);
}

void house_bot_think(const Member *member)
{
    const Match *match = member->room->match;
    Thought thought = {
        .job = {.run = think, .done = on_thought, .urgent = true},
        .content = member->arcade->content,
        .arcade = member->arcade,
        .match = match_copy(match, match->events.length, match->moves.length),
        .seat = member->seat,
        .strength = member->strength,
        .whim = random_fresh_key(&member->arcade->keys),
    };
    SET_STRING(thought.code, member->room->code);
    arcade_submit(member->arcade, LANE_THINK, memory_copy(&thought, sizeof thought));
}
