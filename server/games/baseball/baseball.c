#include "server/games/baseball/baseball.h"

enum { DRAW_SECRET };
enum { VARIANTS = (BASEBALL_MOST_DIGITS - BASEBALL_FEWEST_DIGITS + 1) * 2 };

typedef struct {
    int64_t played, won, best_tries, winning_tries;
} Record;

typedef struct {
    Record records[VARIANTS];
} Counters;

typedef struct {
    BaseballOptions options;
    Record record;
} VariantStats;

typedef struct {
    int64_t played, won;
    int32_t record_count;
    VariantStats records[VARIANTS];
} Stats;

#define OPTION_FIELDS(Type, in, is_optional)                                   \
    FIELD_NAMED("digits", Type, in digits,                                     \
                AS_INT_IN(BASEBALL_FEWEST_DIGITS, BASEBALL_MOST_DIGITS),       \
                .initial = BASEBALL_FEWEST_DIGITS, .optional = (is_optional)), \
        FIELD_NAMED("zero", Type, in zero, AS_BOOL, .optional = (is_optional))

#define RECORD_FIELDS(Type, in)                                                               \
    FIELD_NAMED("played", Type, in played, AS_INT), FIELD_NAMED("won", Type, in won, AS_INT), \
        FIELD_NAMED("best_tries", Type, in best_tries, AS_INT, .merge = MERGE_MIN,            \
                    .optional = true),                                                        \
        FIELD_NAMED("winning_tries", Type, in winning_tries, AS_INT)

static const Message options_message = {
    MESSAGE("baseball.options", NULL, BaseballOptions, OPTION_FIELDS(BaseballOptions, , true))};

static const Message judged = {MESSAGE("judged", "baseball.judged", Judged,
                                       FIELD(Judged, seat, AS_INT), FIELD(Judged, guess, AS_CHARS),
                                       FIELD(Judged, strikes, AS_INT), FIELD(Judged, balls, AS_INT),
                                       FIELD(Judged, number, AS_INT, .screen_only = true))};

#define STATE_FIELDS(unchosen)                                                                   \
    OPTION_FIELDS(Baseball, options., true),                                                     \
        FIELD(Baseball, secret, AS_CHARS, .optional = (unchosen), .min = BASEBALL_FEWEST_DIGITS, \
              .max = BASEBALL_MOST_DIGITS, .alphabet = "0123456789"),                            \
        FIELD(Baseball, tries, AS_INT_IN(0, GAME_MOST_MOVES)),                                   \
        FIELD(Baseball, recent, AS_ARRAY(judged, Baseball, recent_count))

static const Message state_message = {PART(Baseball, STATE_FIELDS(false))};
const Message baseball_duel_side = {PART(Baseball, STATE_FIELDS(true))};

static const Message view_message = {
    MESSAGE("baseball", "baseball.view", BaseballView, VIEW_HEAD_FIELDS(BaseballView),
            FIELD(BaseballView, tries, AS_INT), OPTION_FIELDS(BaseballView, options., true),
            FIELD(BaseballView, secret, AS_STRING, .optional = true),
            FIELD(BaseballView, own_secret, AS_STRING, .optional = true),
            FIELD(BaseballView, choosing, AS_BOOL, .optional = true),
            FIELD(BaseballView, recent, AS_LIST(judged), .screen_only = true))};

static const Message record_part = {PART(Record, RECORD_FIELDS(Record, ))};

static const Message counters_message = {
    PART(Counters, FIELD_NAMED("digits3", Counters, records[0], AS_OBJECT(record_part)),
         FIELD_NAMED("digits3_zero", Counters, records[1], AS_OBJECT(record_part)),
         FIELD_NAMED("digits4", Counters, records[2], AS_OBJECT(record_part)),
         FIELD_NAMED("digits4_zero", Counters, records[3], AS_OBJECT(record_part)),
         FIELD_NAMED("digits5", Counters, records[4], AS_OBJECT(record_part)),
         FIELD_NAMED("digits5_zero", Counters, records[5], AS_OBJECT(record_part)))};

static const Message variant_part = {PART(VariantStats,
                                          OPTION_FIELDS(VariantStats, options., false),
                                          RECORD_FIELDS(VariantStats, record.))};

static const Message stats_message = {MESSAGE(
    "baseball", "baseball.stats", Stats, FIELD(Stats, played, AS_INT), FIELD(Stats, won, AS_INT),
    FIELD(Stats, records, AS_ARRAY(variant_part, Stats, record_count)))};

static const Message score_message = {SCORE("tries", "baseball.score")};

static const Message not_digits = {REFUSAL("not_digits", "baseball.not_digits")};
static const Message wrong_length = {REFUSAL("wrong_length", "baseball.wrong_length")};
static const Message has_zero = {REFUSAL("has_zero", "baseball.has_zero")};
static const Message repeated_digit = {REFUSAL("repeated_digit", "baseball.repeated_digit")};

Judged baseball_judge(const char *secret, const char *guess)
{
    unsigned in_secret = 0;
    for (const char *digit = secret; *digit; digit++)
        in_secret |= 1U << (*digit - '0');
    Judged result = {0};
    int strikes = 0, shared = 0;
    for (size_t i = 0; guess[i]; i++) {
        result.guess[i] = guess[i];
        strikes += guess[i] == secret[i];
        shared += (int)(in_secret >> (guess[i] - '0') & 1);
    }
    result.strikes = (int16_t)strikes;
    result.balls = (int16_t)(shared - strikes);
    return result;
}

bool baseball_check_number(BaseballOptions options, const char *number, Refusal *refusal)
{
    size_t length = 0;
    unsigned seen = 0;
    char repeated = '\0';
    for (; number[length]; length++) {
        char digit = number[length];
        if (digit < '0' || digit > '9')
            return refusal_set(refusal, &not_digits, "");
        if (seen >> (digit - '0') & 1)
            repeated = digit;
        seen |= 1U << (digit - '0');
    }
    if (length != (size_t)options.digits) {
        *refusal = (Refusal){.kind = &wrong_length, .min = options.digits, .max = options.digits};
        return false;
    }
    if (!options.zero && seen & 1)
        return refusal_set(refusal, &has_zero, "");
    return !repeated || refusal_set(refusal, &repeated_digit, (char[]){repeated, '\0'});
}

static void start(Play *play, const void *options, const DataTable *data)
{
    (void)data;
    Baseball *game = play->state;
    game->options = *(const BaseballOptions *)options;
    Random random = random_stream(play->key, DRAW_SECRET, 0);
    char pool[] = "1234567890";
    uint32_t size = game->options.zero ? 10 : 9;
    for (uint32_t i = 0; i < (uint32_t)game->options.digits; i++) {
        uint32_t chosen = i + random_below(&random, size - i);
        game->secret[i] = pool[chosen];
        pool[chosen] = pool[i];
    }
}

static bool move(Play *play, const char *guess)
{
    Baseball *game = play->state;
    if (!baseball_check_number(game->options, guess, play->refusal))
        return false;
    Judged result = baseball_judge(game->secret, guess);
    result.seat = (int16_t)play->seat;
    result.number = ++game->tries;
    *(Judged *)events_add(play->events, &judged) = result;

    if (game->recent_count == BASEBALL_SHOWN_GUESSES)
        memmove(game->recent, game->recent + 1, (size_t)--game->recent_count * sizeof(Judged));
    game->recent[game->recent_count++] = result;
    if (result.strikes == game->options.digits)
        play_finish(play, STATUS_WON, "solved");
    return true;
}

static void show(const void *state, void *target)
{
    const Baseball *game = state;
    BaseballView *shown = target;
    shown->options = game->options;
    shown->tries = game->tries;
    shown->recent = (Span){game->recent, (size_t)game->recent_count};
    if (shown->head.revealed)
        shown->secret = game->secret;
}

static void tally(const void *state, const Event *event, void *counters)
{
    const Baseball *game = state;
    int variant = (game->options.digits - BASEBALL_FEWEST_DIGITS) * 2 + game->options.zero;
    Record *record = &((Counters *)counters)->records[variant];
    if (event->message == &event_started)
        record->played++;
    if (event->message == &event_over && ((const Over *)event->object)->outcome == STATUS_WON) {
        record->won++;
        record->winning_tries += game->tries;
        if (!record->best_tries || game->tries < record->best_tries)
            record->best_tries = game->tries;
    }
}

static void report(const void *counters, void *target)
{
    Stats *stats = target;
    for (int variant = 0; variant < VARIANTS; variant++) {
        Record record = ((const Counters *)counters)->records[variant];
        BaseballOptions options = {(int16_t)(BASEBALL_FEWEST_DIGITS + variant / 2), variant % 2};
        stats->played += record.played;
        stats->won += record.won;
        if (record.played)
            stats->records[stats->record_count++] = (VariantStats){options, record};
    }
}

static int32_t measure(const void *state)
{
    return ((const Baseball *)state)->tries;
}

// Fewer than four tries is luck, and is worth no more than four.
static int32_t points(const void *state, Status status)
{
    return status == STATUS_WON ? MAX(MIN(140 - 10 * measure(state), GAME_MOST_POINTS), 10) : 0;
}

static const char *answer(const void *state)
{
    return ((const Baseball *)state)->secret;
}

static const char *expand(const void *state, char *typed)
{
    (void)state;
    char *kept = typed;
    for (const char *at = typed; *at; at++)
        if (*at != ' ' && *at != ',')
            *kept++ = *at;
    *kept = '\0';
    return typed;
}

const Game baseball_game = {
    .name = "baseball",
    .rules_version = 1,
    .options = &options_message,
    .state = &state_message,
    .view = &view_message,
    .counters = &counters_message,
    .stats = &stats_message,
    .score = &score_message,
    .every_move_counts = true,
    .events = MESSAGES(&judged),
    .refusals = MESSAGES(&not_digits, &wrong_length, &has_zero, &repeated_digit),
    .start = start,
    .move = move,
    .show = show,
    .tally = tally,
    .measure = measure,
    .points = points,
    .answer = answer,
    .report = report,
    .expand = expand,
    .advise = baseball_advise,
    .coach = baseball_coach,
    .note = &baseball_note,
    .arena = {"tries", 4637}, // 2,337 guesses over the 504
    .shared = &baseball_duel,
};
