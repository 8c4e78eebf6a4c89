#include "server/players/rated_result.h"

#include "server/players/stored_counters.h"

void rated_result_write(const RatedResult *result, Store *store)
{
    StoredCounters seats[2];
    Glicko before[2];
    bool counts = true;
    for (int seat = 0; seat < 2; seat++) {
        Counters *counters = &seats[seat].now;
        stored_counters_read(&seats[seat], store, result->players[seat]);
        counts &= rated_pairs_count(&counters->rated_pairs, result->players[!seat], result->day) <
                  RATED_PAIR_A_DAY;
        before[seat] =
            rating_glicko(&counters_read_standing(counters, result->game)->rating, result->day);
    }
    for (int seat = 0; seat < 2; seat++) {
        Counters *counters = &seats[seat].now;
        int64_t rival = result->players[!seat];
        if (counts) {
            rating_update(&counters_standing(counters, result->game)->rating, rival, before[!seat],
                          result->outcomes[seat], result->day);
            rated_pairs_add(&counters->rated_pairs, rival, result->day);
            stored_counters_write(&seats[seat], store, result->day);
        }
        stored_counters_fini(&seats[seat]);
    }
}
