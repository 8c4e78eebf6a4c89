#include "common/deadline.h"
#include "common/fair_queue.h"
#include "common/random.h"
#include "common/unicode.h"
#include "tests/support/test.h"

TEST(integers_print_whole)
{
    Buffer out = {0};
    const int64_t values[] = {0, 9, 10, -1, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        buffer_append_int(&out, values[i]);
        buffer_append_char(&out, ' ');
    }
    ck_assert_str_eq(buffer_string(&out), "0 9 10 -1 9223372036854775807 -9223372036854775808 ");
    buffer_fini(&out);
}

TEST(a_cut_string_ends_between_characters)
{
    char small[6];
    SET_STRING(small, "한글");
    ck_assert_str_eq(small, "한");
}

TEST(streams_are_chacha20)
{
    // RFC 8439, A.1, test vector 1: the stream starts 76 b8 e0 ad.
    Random random = random_stream(&(Key){{0}}, 0, 0);
    ck_assert_uint_eq(random_below(&random, 1U << 31), 0xade0b876 % (1U << 31));
}

TEST(large_bounds_have_no_bias)
{
    // A plain remainder would put half of all draws in the first third.
    const uint32_t third = 1U << 30;
    Key key = random_key_from_seed("bias");
    Random random = random_stream(&key, 1, 2);
    int low = 0;
    for (int i = 0; i < 30000; i++)
        low += random_below(&random, 3 * third) < third;
    ck_assert_int_gt(low, 9600);
    ck_assert_int_lt(low, 10400);
}

static uint64_t last_due;
static int expired;

static void on_due(Deadline *deadline)
{
    REQUIRE(deadline->due >= last_due);
    last_due = deadline->due;
    expired++;
}

TEST(deadlines_expire_in_order_unless_cancelled)
{
    Deadlines queue = {0};
    Deadline all[300] = {0};
    Key key = random_key_from_seed("deadlines");
    Random random = random_stream(&key, 0, 0);
    for (int i = 0; i < 900; i++)
        deadline_set(&queue, &all[i % 300], random_below(&random, 1000), on_due);
    for (int i = 0; i < 300; i += 3)
        deadline_cancel(&queue, &all[i]);
    for (queue.now = 500; deadlines_run_next(&queue);)
        continue;
    ck_assert_uint_gt(deadlines_next(&queue), 500);
    for (queue.now = 1000; deadlines_run_next(&queue);)
        continue;
    ck_assert_int_eq(expired, 200);
    deadlines_fini(&queue);
}

TEST(hangul_is_two_columns_and_colour_none)
{
    const char *text = "\x1b[31m한글\x1b[0m ab";
    ck_assert_uint_eq(unicode_width(text, strlen(text)), 7);
}

TEST(controls_and_direction_marks_are_made_inert)
{
    Buffer out = {0};
    const char text[] = {'a', 0x1b, '\r', '\xc2', '\x9b', '\xe2', '\x80', '\xae', '\xff', 'z', 0};
    unicode_append_inert(&out, text);
    ck_assert_str_eq(buffer_string(&out), "a\ufffd\ufffd\ufffd\ufffd\ufffdz");
    buffer_fini(&out);
}

TEST(a_fair_queue_serves_by_rank_but_starves_nobody)
{
    FairQueue queue = {.arrivals = UINT32_MAX - 1};
    FairLink last = {0}, middle[2] = {0}, first = {0};
    fair_queue_add(&queue, &last, 1000);
    fair_queue_add(&queue, &middle[0], 5);
    fair_queue_add(&queue, &middle[1], 5);
    fair_queue_add(&queue, &first, 0);
    ck_assert_ptr_eq(fair_queue_take(&queue), &first);
    int turns = 0;
    for (FairLink *next; (next = fair_queue_take(&queue)) != &last; turns++) {
        ck_assert(next == &middle[turns % 2] && turns < 10);
        fair_queue_add(&queue, next, 5);
    }
    ck_assert_int_gt(turns, 4);
}
