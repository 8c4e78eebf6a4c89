#include "server/rooms/queue_result.h"

Unrated queue_result_foresee(const Player *one, const Player *other)
{
    int32_t today = runtime_today(one->players->runtime);
    if (!one->registration || !other->registration)
        return UNRATED_GUEST;
    int count = MAX(rated_pairs_count(&one->counters.rated_pairs, other->id, today),
                    rated_pairs_count(&other->counters.rated_pairs, one->id, today));
    return count < RATED_PAIR_A_DAY ? UNRATED_NONE : UNRATED_PAIR_LIMIT;
}

void queue_result_decide(Room *room)
{
    const Match *match = room->match;
    if (!room->unrated && match->status == STATUS_LOST)
        room->unrated = UNRATED_NO_WINNER;
    if (!room->unrated && match->left_early)
        room->unrated = UNRATED_EARLY_EXIT;
    if (!room->unrated)
        saver_add_rated(room->sessions->players,
                        &(RatedResult){room->game,
                                       runtime_today(room->sessions->runtime),
                                       {room->seat_ids[0], room->seat_ids[1]},
                                       {match->outcomes[0], match->outcomes[1]}});
}
