#include "server/players/changes.h"

#include "server/match/record.h"
#include "server/match/summary.h"
#include "server/players/player.h"
#include "server/players/stored_counters.h"
#include "server/scores/ranking.h"
#include "server/scores/tally.h"
#include "server/store/internal.h"

static size_t bytes_of(const Match *match)
{
    return match->size + match->events.length + match->moves.length;
}

static size_t real_count(const Changes *changes)
{
    return BUFFER_COUNT(&changes->finished, Match *) - changes->practice_count;
}

// The store would drop it at once. Practice and real matches each have their own room there.
static void drop_oldest_of_kind(Changes *changes, bool practice, MemoryBudget *memory)
{
    if ((practice ? changes->practice_count : real_count(changes)) < STORE_HISTORY_KEPT)
        return;
    Match **all = BUFFER_ITEMS(&changes->finished, Match *);
    size_t place = 0;
    while ((all[place]->mode == MODE_PRACTICE) != practice)
        place++;
    changes->practice_count -= practice;
    changes->bytes -= bytes_of(all[place]);
    memory->unsaved -= bytes_of(all[place]);
    match_destroy(all[place]);
    buffer_splice(&changes->finished, place * sizeof(Match *), sizeof(Match *), NULL, 0);
}

void changes_add_finished(Player *player, const Match *match)
{
    MemoryBudget *memory = &player->players->runtime->memory;
    Changes *pending = &player->registration->pending;
    if (match->saved_events)
        *BUFFER_PUSH(&pending->closed, int64_t) = match->id;
    drop_oldest_of_kind(pending, match->mode == MODE_PRACTICE, memory);
    if (player->players->saver.failing && memory->unsaved > memory->limit / 3)
        return;
    Match *copy = *BUFFER_PUSH(&pending->finished, Match *) = match_copy(match, 0, 0);
    if (copy->day)
        match_unseal(copy); // the store keeps it closed by its day
    saver_add_bytes(player, copy->events.length);
    pending->practice_count += match->mode == MODE_PRACTICE;
    pending->bytes += bytes_of(copy);
    memory->unsaved += bytes_of(copy);
}

void changes_add_preferences(Player *player)
{
    Registration *registration = player->registration;
    if (!registration)
        return;
    registration->preferences.watchable = player->watchable;
    registration->pending.preferences = registration->preferences;
    registration->pending.has_preferences = true;
    saver_touch(player);
}

void changes_add_ignored(Player *player)
{
    if (player->registration)
        player->registration->pending.has_ignored = true;
    saver_touch(player);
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
        later->practice_count += (*match)->mode == MODE_PRACTICE;
        changes->practice_count -= (*match)->mode == MODE_PRACTICE;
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
    registration->refreshing = changes.refreshes;
    changes.today = runtime_today(player->players->runtime);
    changes.lease = registration->lease;
    if (changes.has_ignored)
        buffer_append(&changes.ignored, player->ignored.data, player->ignored.length);
    ranking_diff(&player->counters, &registration->saved, changes.today, &changes.scores);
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

static void write_finished(const Match *match, Store *store, Buffer *record)
{
    FinishedMatch finished = summary_of_match(match);
    finished.shared = match->seats > 1;
    record->length = 0;
    // A sealed one is that of a seat that left early; those who stayed will store the replay.
    if (!match->sealed && (!finished.shared || store_batch_needs_replay(store, match->id)))
        record_write_finished(record, match);
    if (finished.shared && record->length)
        store_batch_replay(store, match->id, buffer_string(record));
    finished.record = finished.shared ? "" : buffer_string(record);
    store_batch_finished(store, &finished);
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
    BUFFER_EACH (&changes->finished, Match *, match)
        write_finished(*match, store, &record);
    buffer_fini(&record);
    buffer_fini(&part);
}

// Another node has the player, and with it every match that the store knew. Those that the store
// has never heard of only add to that.
static void write_unknown_matches(const Changes *changes, Store *store)
{
    StoredCounters stored;
    Buffer record = {0};
    bool exists = stored_counters_read(&stored, store, changes->id);
    BUFFER_EACH (&changes->finished, Match *, each) {
        const Match *match = *each;
        // The other node may have given the day's attempt again.
        if (!exists || match->day || store_batch_has_match(store, match->id, match->seat))
            continue;
        store_batch_player(store, changes->id, STORE_ANY_LEASE, match->mode != MODE_PRACTICE);
        write_finished(match, store, &record);
        tally_whole_match(&stored.now, match);
    }
    stored_counters_write(&stored, store, changes->today);
    stored_counters_fini(&stored);
    buffer_fini(&record);
}

void changes_write_contents(const Changes *changes, Store *store)
{
    if (changes->has_preferences)
        store_batch_preferences(store, &changes->preferences);
    if (changes->has_ignored)
        store_batch_ignored(store, &changes->ignored);
    BUFFER_EACH (&changes->counters, CounterChange, change)
        store_batch_counter(store, change);
    BUFFER_EACH (&changes->scores, ScoreChange, change)
        store_batch_score(store, change->board.text, change->score);
    BUFFER_EACH (&changes->daily, DailyAttempt, attempt)
        store_batch_daily(store, attempt);
    write_matches(changes, store);
}

void changes_write(Changes *changes, Store *store)
{
    StoreStatus status =
        store_batch_player(store, changes->id, changes->lease, (int64_t)real_count(changes));
    changes->lost = status == STORE_TAKEN;
    if (changes->lost)
        write_unknown_matches(changes, store);
    if (status == STORE_OK)
        changes_write_contents(changes, store);
}

static void drop_read_back(Changes *changes)
{
    if (changes->stored)
        counters_fini(changes->stored);
    free(changes->stored);
    changes->stored = NULL;
}

StoreStatus changes_read_back(Changes *changes, Store *store)
{
    if (!changes->refreshes || changes->lost)
        return STORE_OK;
    drop_read_back(changes);
    changes->stored = memory_zeroed(sizeof *changes->stored);
    return counters_load(changes->stored, store, changes->id);
}

void changes_take_read_back(Changes *changes)
{
    if (!changes->stored)
        return;
    Player *player = changes->player;
    Counters *saved = &player->registration->saved;
    Buffer since = {0};
    counters_write_changes(&player->counters, saved, &since);
    counters_fini(&player->counters);
    counters_fini(saved);
    player->counters = *changes->stored;
    *changes->stored = (Counters){0};
    counters_diff(&player->counters, saved, NULL);
    counters_apply(&player->counters, buffer_string(&since));
    buffer_fini(&since);
    player->badges_as_of =
        (uint16_t)(player->players->runtime->reloads - 1); // so they are counted again
    player->registration->refreshing = false;
    player->registration->refreshed_in = player->registration->last_batch;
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
    drop_read_back(changes);
    destroy_matches(&changes->open);
    destroy_matches(&changes->finished);
    buffer_fini(&changes->counters);
    buffer_fini(&changes->scores);
    buffer_fini(&changes->closed);
    buffer_fini(&changes->daily);
    buffer_fini(&changes->ignored);
}
