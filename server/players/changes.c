#include "server/players/changes.h"

#include "server/match/record.h"
#include "server/match/summary.h"
#include "server/players/player.h"
#include "server/scores/ranking.h"
#include "server/store/internal.h"

static size_t bytes_of(const Match *match)
{
    return match->size + match->events.length + match->moves.length;
}

static void drop_oldest_finished(Changes *changes, MemoryBudget *memory)
{
    Match *oldest = *BUFFER_ITEMS(&changes->finished, Match *);
    buffer_splice(&changes->finished, 0, sizeof(Match *), NULL, 0);
    changes->bytes -= bytes_of(oldest);
    memory->unsaved -= bytes_of(oldest);
    match_destroy(oldest);
}

void changes_add_finished(Player *player, const Match *match)
{
    MemoryBudget *memory = &player->players->runtime->memory;
    Changes *pending = &player->registration->pending;
    if (match->saved_events)
        *BUFFER_PUSH(&pending->closed, int64_t) = match->id;
    if (BUFFER_COUNT(&pending->finished, Match *) == STORE_HISTORY_KEPT)
        drop_oldest_finished(pending, memory);
    if (player->players->saver.failing && memory->unsaved > memory->limit / 3)
        return;
    Match *copy = *BUFFER_PUSH(&pending->finished, Match *) = match_copy(match, 0, 0);
    if (copy->day)
        match_unseal(copy); // the store keeps it closed by its day
    saver_add_bytes(player, copy->events.length);
    pending->bytes += bytes_of(copy);
    memory->unsaved += bytes_of(copy);
}

// Gives back the finished matches that do not fit in `room`, and returns what is left of that.
static int64_t limit_finished(Changes *changes, Changes *later, int64_t room)
{
    size_t kept = 0;
    BUFFER_EACH (&changes->finished, Match *, match) {
        if (room > 0) {
            room -= (int64_t)bytes_of(*match);
            kept++;
            continue;
        }
        *BUFFER_PUSH(&later->finished, Match *) = *match;
        later->bytes += bytes_of(*match);
        changes->bytes -= bytes_of(*match);
    }
    changes->finished.length = kept * sizeof(Match *);
    return room;
}

Changes changes_take(Player *player)
{
    Registration *registration = player->registration;
    Changes changes = registration->pending;
    registration->pending = (Changes){0};
    changes.player = player;
    changes.id = player->id;
    changes.lease = registration->lease;
    ranking_diff(&player->counters, &registration->saved, &changes.scores);
    counters_diff(&player->counters, &registration->saved, &changes.counters);
    int64_t room = INT64_MAX;
    if (registration->spread_over_batches)
        room = limit_finished(&changes, &registration->pending, CHANGES_SPREAD_BYTES);
    LIST_EACH (&player->matches, Match, link, match) {
        if (room <= 0)
            break;
        if (!match->unsaved_mark && match->saved_events == match->events.length &&
            match->saved_moves == match->moves.length)
            continue;
        *BUFFER_PUSH(&changes.open, Match *) =
            match_copy(match, match->saved_events, match->saved_moves);
        room -= (int64_t)bytes_of(match);
        match->unsaved_mark = false;
        match->saved_events = (uint32_t)match->events.length;
        match->saved_moves = (uint32_t)match->moves.length;
    }
    registration->spread_over_batches = room <= 0;
    return changes;
}

static void write_matches(const Changes *changes, Store *store)
{
    Buffer record = {0}, part = {0};
    BUFFER_EACH (&changes->closed, int64_t, id)
        store_batch_close_match(store, *id);
    BUFFER_EACH (&changes->open, Match *, match) {
        record.length = part.length = 0;
        record_write_position(&record, *match);
        record_write_part(&part, *match);
        store_batch_open_match(store, (*match)->id, buffer_string(&record), (*match)->turn,
                               buffer_string(&part));
    }
    BUFFER_EACH (&changes->finished, Match *, match) {
        record.length = 0;
        if (!(*match)->sealed) // a seat that left early; those who stayed will store the replay
            record_write_finished(&record, *match);
        FinishedMatch finished = summary_of_match(*match);
        finished.record = buffer_string(&record);
        store_batch_finished(store, &finished);
    }
    buffer_fini(&record);
    buffer_fini(&part);
}

void changes_write(Changes *changes, Store *store)
{
    StoreStatus status = store_batch_player(store, changes->id, changes->lease,
                                            (int64_t)BUFFER_COUNT(&changes->finished, Match *));
    changes->lost = status == STORE_TAKEN;
    if (status != STORE_OK)
        return;
    if (changes->has_preferences)
        store_batch_preferences(store, &changes->preferences);
    BUFFER_EACH (&changes->counters, CounterChange, change)
        store_batch_counter(store, change);
    BUFFER_EACH (&changes->scores, ScoreChange, change)
        store_batch_score(store, change->board.text, change->score);
    BUFFER_EACH (&changes->daily, DailyResult, result)
        store_batch_daily(store, result);
    write_matches(changes, store);
}

static void destroy_matches(Buffer *matches)
{
    BUFFER_EACH (matches, Match *, match)
        match_destroy(*match);
    buffer_fini(matches);
}

void changes_fini(Changes *changes, MemoryBudget *memory)
{
    memory->unsaved -= changes->bytes;
    destroy_matches(&changes->open);
    destroy_matches(&changes->finished);
    buffer_fini(&changes->counters);
    buffer_fini(&changes->scores);
    buffer_fini(&changes->closed);
    buffer_fini(&changes->daily);
}
