// Baseball's house bots and coach, which know only a seat's view and events.
#include <stdlib.h>
#include <sys/param.h>

#include "server/games/baseball/baseball_search.h"

typedef struct {
    int32_t left, left_after;
    bool contradicts;
    char best[BASEBALL_MOST_DIGITS + 1];
} Note;

const Message baseball_note = {MESSAGE(NULL, "baseball.note", Note, FIELD(Note, left, AS_INT),
                                       FIELD(Note, best, AS_CHARS),
                                       FIELD(Note, left_after, AS_INT, .optional = true),
                                       FIELD(Note, contradicts, AS_BOOL, .optional = true))};

static bool fits_guesses(const char *number, Span recent, size_t remembered)
{
    const Judged *guesses = recent.items;
    for (size_t i = 0; i < recent.count; i++) {
        Judged judged = baseball_judge(number, guesses[i].guess);
        bool agrees = judged.strikes == guesses[i].strikes && judged.balls == guesses[i].balls;
        if (i + remembered >= recent.count ? !agrees : strcmp(number, guesses[i].guess) == 0)
            return false;
    }
    return true;
}

// Tries each way to fill `number` from `place` on, beginning at a random digit.
static bool find_number(const BaseballView *view, size_t remembered, const uint32_t *starts,
                        char *number, int place)
{
    if (place == view->options.digits)
        return fits_guesses(number, view->recent, remembered);
    for (uint32_t i = 0; i < 10; i++) {
        char digit = (char)('0' + (starts[place] + i) % 10);
        if ((digit == '0' && !view->options.zero) || memchr(number, digit, (size_t)place))
            continue;
        number[place] = digit;
        if (find_number(view, remembered, starts, number, place + 1))
            return true;
    }
    return false;
}

static bool fits_view(const char *number, const void *view)
{
    return fits_guesses(number, ((const BaseballView *)view)->recent, BASEBALL_SHOWN_GUESSES);
}

// The weaker ones forget all but their last few guesses. Against others, nobody opens predictably.
void baseball_advise(const Advice *advice, char *move)
{
    const BaseballView *view = advice->view;
    if (advice->strength == STRENGTH_HARD && (view->tries || view->head.mode < MODE_RACE)) {
        memory_set_string(move, ADVICE_SIZE,
                          baseball_search(view->options, view->tries, fits_view, view, true).best);
        return;
    }
    uint32_t starts[BASEBALL_MOST_DIGITS];
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        starts[i] = random_below(advice->random, 10);
    find_number(view, advice->strength == STRENGTH_EASY ? 2 : 3, starts, move, 0);
}

static bool fits_all(const char *number, const void *guesses)
{
    return fits_guesses(number, *(const Span *)guesses, GAME_MOST_MOVES);
}

// A repeated guess says nothing new, and would be tested against each secret once more.
static size_t list_distinct_guesses(Events events, Judged *guesses)
{
    uint8_t seen[100000 / 8] = {0};
    size_t count = 0;
    EVENT_EACH (events, event) {
        if (event->message != *baseball_game.events)
            continue;
        const Judged *judged = (const Judged *)event->object;
        size_t number = strtoul(judged->guess, NULL, 10) % (sizeof seen * 8);
        if (!isset(seen, number) && count < GAME_MOST_MOVES)
            guesses[count++] = *judged;
        seen[number / 8] |= (uint8_t)(1 << number % 8);
    }
    return count;
}

void baseball_coach(const Lesson *lesson, void *target)
{
    const BaseballView *view = lesson->advice.view;
    Note *note = target;
    Judged guesses[GAME_MOST_MOVES];
    Span before = {guesses, list_distinct_guesses(lesson->before, guesses)};
    // After a move that ruled nothing out, the last turn's search still holds.
    bool unchanged = note->left && note->left_after == note->left &&
                     !baseball_search_counts_tries(view->options, view->tries);
    if (!unchanged) {
        Finding finding = baseball_search(view->options, view->tries, fits_all, &before, true);
        note->left = finding.left;
        SET_STRING(note->best, finding.best);
    }
    if (!lesson->played)
        return;
    note->contradicts = !fits_all(lesson->played, &before);
    Events all = {lesson->before.bytes, lesson->before.length + lesson->outcome.length};
    Span after = {guesses, list_distinct_guesses(all, guesses)};
    note->left_after = after.count == before.count || note->left == 1
                           ? note->left
                           : baseball_search(view->options, 0, fits_all, &after, false).left;
}
