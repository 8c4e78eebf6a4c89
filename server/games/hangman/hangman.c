#include "server/games/hangman/hangman.h"

#include <ctype.h>
#include <strings.h>

#include "common/unicode.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { DRAW_WORD };

typedef struct {
    int16_t seat, hits;
    char letter[2];
} Guessed;

typedef struct {
    int16_t seat;
    bool correct;
    char guess[WORD_LONGEST + 1];
} Attempted;

typedef struct {
    int64_t played, won, flawless, most_lives, longest_word, streak, best_streak;
} Counters;

static const Message options_message = {
    MESSAGE("hangman.options", NULL, HangmanOptions,
            FIELD(HangmanOptions, level, AS_ENUM(level_names), .optional = true))};

const Message hangman_state = {PART(
    Hangman,
    FIELD(Hangman, word, AS_CHARS, .min = WORD_SHORTEST, .max = WORD_LONGEST, .alphabet = CAPITALS),
    FIELD(Hangman, tried, AS_CHARS, .max = LETTERS - 1, .alphabet = CAPITALS),
    FIELD(Hangman, lives, AS_INT_IN(0, HANGMAN_LIVES)),
    FIELD(Hangman, level, AS_ENUM(level_names)))};

static const Message letter_part = {PART(Letter, FIELD(Letter, letter, AS_CHARS)), .bare = true};

static const Message view_message = {MESSAGE(
    "hangman", "hangman.view", HangmanView, VIEW_HEAD_FIELDS(HangmanView),
    FIELD(HangmanView, mask, AS_CHARS), FIELD(HangmanView, misses, AS_CHARS),
    FIELD(HangmanView, lives, AS_INT), FIELD(HangmanView, lives_lost, AS_INT, .screen_only = true),
    FIELD(HangmanView, legal, AS_ARRAY(letter_part, HangmanView, legal_count)),
    FIELD(HangmanView, level, AS_ENUM(level_names), .optional = true),
    FIELD(HangmanView, word, AS_STRING, .optional = true))};

static const Message guessed = {
    MESSAGE("guessed", "hangman.guessed", Guessed, FIELD(Guessed, seat, AS_INT),
            FIELD(Guessed, letter, AS_CHARS), FIELD(Guessed, hits, AS_INT))};

static const Message attempted = {
    MESSAGE("attempted", "hangman.attempted", Attempted, FIELD(Attempted, seat, AS_INT),
            FIELD(Attempted, guess, AS_CHARS), FIELD(Attempted, correct, AS_BOOL))};

static const Message counters_message = {
    MESSAGE("hangman", "hangman.stats", Counters, FIELD(Counters, played, AS_INT),
            FIELD(Counters, won, AS_INT), FIELD(Counters, flawless, AS_INT),
            FIELD(Counters, most_lives, AS_INT, .merge = MERGE_MAX),
            FIELD(Counters, longest_word, AS_INT, .merge = MERGE_MAX),
            FIELD(Counters, streak, AS_INT, .merge = MERGE_LATEST),
            FIELD(Counters, best_streak, AS_INT, .merge = MERGE_MAX))};

static const Message score_message = {SCORE("misses", "hangman.score")};

static const Message not_one_letter = {REFUSAL("not_one_letter", "hangman.not_one_letter")};
static const Message not_a_letter = {REFUSAL("not_a_letter", "hangman.not_a_letter")};
static const Message already_guessed = {REFUSAL("already_guessed", "hangman.already_guessed")};

static void start(Play *play, const void *options, const DataTable *data)
{
    Hangman *game = play->state;
    game->level = ((const HangmanOptions *)options)->level;
    game->lives = HANGMAN_LIVES;
    Span words = words_of_level(data, game->level);
    Random random = random_stream(play->key, DRAW_WORD, 0);
    SET_STRING(game->word,
               ((const Word *)words.items)[random_below(&random, (uint32_t)words.count)].word);
}

static void miss(Play *play)
{
    Hangman *game = play->state;
    if (--game->lives <= 0)
        play_finish(play, STATUS_LOST, "hanged");
}

static bool is_letters(const char *text)
{
    return !text[strspn(text, CAPITALS "abcdefghijklmnopqrstuvwxyz")];
}

static bool solve(Play *play, const char *word)
{
    Hangman *game = play->state;
    if (!is_letters(word))
        return refusal_set(play->refusal, &not_a_letter, "");
    if (strlen(word) > WORD_LONGEST) {
        *play->refusal =
            (Refusal){.kind = &refusal_bad_length, .field = "word", .min = 1, .max = WORD_LONGEST};
        return false;
    }
    Attempted *event = events_add(play->events, &attempted);
    event->seat = (int16_t)play->seat;
    event->correct = strcasecmp(word, game->word) == 0;
    for (size_t i = 0; word[i]; i++)
        event->guess[i] = (char)toupper(word[i]);
    if (event->correct)
        play_finish(play, STATUS_WON, "solved");
    else
        miss(play);
    return true;
}

static bool move(Play *play, const char *text)
{
    static const char solve_prefix[] = "solve ";
    Hangman *game = play->state;
    if (strncasecmp(text, solve_prefix, strlen(solve_prefix)) == 0 && text[strlen(solve_prefix)])
        return solve(play, text + strlen(solve_prefix));
    if (unicode_count(text) != 1)
        return refusal_set(play->refusal, &not_one_letter, "");
    if (!is_letters(text))
        return refusal_set(play->refusal, &not_a_letter, "");
    Guessed event = {.seat = (int16_t)play->seat, .letter = {(char)toupper(*text)}};
    if (strchr(game->tried, *event.letter))
        return refusal_set(play->refusal, &already_guessed, event.letter);

    game->tried[strnlen(game->tried, LETTERS - 1)] = *event.letter;
    for (const char *at = game->word; *at; at++)
        event.hits = (int16_t)(event.hits + (*at == *event.letter));
    *(Guessed *)events_add(play->events, &guessed) = event;
    if (!event.hits)
        miss(play);
    else if (!(words_letters(game->word) & ~words_letters(game->tried)))
        play_finish(play, STATUS_WON, "solved");
    return true;
}

static void show(const void *state, void *target)
{
    const Hangman *game = state;
    HangmanView *shown = target;
    Status status = shown->head.status;
    uint32_t tried = words_letters(game->tried), in_word = words_letters(game->word);
    for (size_t i = 0; game->word[i]; i++) {
        bool open = status == STATUS_WON || tried >> (game->word[i] - 'A') & 1;
        shown->mask[i] = (char)(open ? game->word[i] : '_');
    }
    char *misses = shown->misses;
    for (const char *at = game->tried; *at; at++)
        if (!(in_word >> (*at - 'A') & 1))
            *misses++ = *at;
    for (int letter = 0; status == STATUS_PLAYING && letter < LETTERS; letter++)
        if (!(tried >> letter & 1))
            shown->legal[shown->legal_count++].letter[0] = (char)('A' + letter);
    shown->lives = game->lives;
    shown->lives_lost = (int16_t)(HANGMAN_LIVES - game->lives);
    shown->level = game->level;
    shown->word = shown->head.revealed ? game->word : NULL;
}

static void tally(const void *state, const Event *event, void *target)
{
    const Hangman *game = state;
    Counters *counters = target;
    if (event->message == &event_started)
        counters->played++;
    if (event->message != &event_over)
        return;
    if (((const Over *)event->object)->outcome != STATUS_WON) {
        counters->streak = 0;
        return;
    }
    counters->won++;
    counters->flawless += game->lives == HANGMAN_LIVES;
    counters->most_lives = MAX(counters->most_lives, game->lives);
    counters->longest_word = MAX(counters->longest_word, (int64_t)strlen(game->word));
    counters->streak++;
    counters->best_streak = MAX(counters->best_streak, counters->streak);
}

static int32_t measure(const void *state)
{
    return HANGMAN_LIVES - ((const Hangman *)state)->lives;
}

static int32_t points(const void *state, Status status)
{
    return status == STATUS_WON ? GAME_MOST_POINTS - 5 * measure(state) : 0;
}

static const char *answer(const void *state)
{
    return ((const Hangman *)state)->word;
}

const Game hangman_game = {
    .name = "hangman",
    .rules_version = 1,
    .options = &options_message,
    .state = &hangman_state,
    .view = &view_message,
    .counters = &counters_message,
    .stats = &counters_message,
    .score = &score_message,
    .events = MESSAGES(&guessed, &attempted),
    .refusals = MESSAGES(&not_one_letter, &not_a_letter, &already_guessed),
    .files = {{.name = "hangman/words.csv", .row = &words_row}},
    .prepare = words_prepare,
    .start = start,
    .move = move,
    .show = show,
    .tally = tally,
    .measure = measure,
    .points = points,
    .answer = answer,
    .advise = hangman_advise,
    .coach = hangman_coach,
    .note = &hangman_note,
    .arena = {"misses"},
    .shared = &hangman_coop,
};
