#include "server/rooms/queue_result.h"

#include "server/rooms/departed.h"

Unrated queue_result_foresee(const Player *one, const Player *other)
{
    int32_t today = runtime_today(one->players->runtime);
    if (!one->registration || !other->registration)
        return UNRATED_GUEST;
    int count = MAX(rated_pairs_count(&one->counters.rated_pairs, other->id, today),
                    rated_pairs_count(&other->counters.rated_pairs, one->id, today));
    return count < RATED_PAIR_A_DAY ? UNRATED_NONE : UNRATED_PAIR_LIMIT;
}

static void name_rival(const Room *room, int seat, QueueResult *result)
{
    const Player *rival = room->seated[seat] ? room->seated[seat]->place.player : NULL;
    const Rating *rating = NULL;
    BUFFER_EACH (&room->departed, Departed, departed) {
        if (departed->seat == seat) {
            result->rival = departed->id;
            rating = &departed->rating;
            rival = player_find(room->sessions->players, departed->id);
        }
    }
    if (rival) {
        result->rival = rival->id;
        rating = &counters_read_standing(&rival->counters, room->game)->rating;
    }
    if (rating)
        result->rivals_rating = rating_glicko(rating, runtime_today(room->sessions->runtime));
}

void queue_result_decide(Room *room, QueueResult results[2])
{
    const Match *match = room->match;
    if (!room->unrated && match->status == STATUS_LOST)
        room->unrated = UNRATED_NO_WINNER;
    if (!room->unrated && match->left_early)
        room->unrated = UNRATED_EARLY_EXIT;
    for (int seat = 0; seat < 2; seat++) {
        results[seat].left_early = match->left_early >> seat & 1;
        if (!room->unrated)
            name_rival(room, !seat, &results[seat]);
    }
}
