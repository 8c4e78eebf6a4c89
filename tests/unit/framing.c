#include "protocol/framer.h"
#include "tests/support/test.h"

#define ASK_WIDTH "\xff\xfd\x1f"
#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *input;
    size_t length;
    const char *frames, *answers;
} cases[] = {
    {BYTES("a\nb\r\nc\r\0d\re\n"), "[a][b][c][d][e]", ""},
    {BYTES("\r\n\r\n\n"), "[][][]", ""},
    {BYTES("he\0l\x01p\n"), "[help]", ""},
    {BYTES("a\x1b[Ab\x1bOPc\x1b[1;5Cd\n"), "[abcd]", ""},
    {BYTES("a\x1b\nb\n"), "[a][b]", ""},
    {BYTES("ab\bc한\x7f글\n"), "[ac글]", ""},
    {BYTES("\b\bx\x15y\n"), "[y]", ""},
    {BYTES("x\xff\xf4\xff\xfd\x06y\n"), "<interrupt><prompt>[y]", ASK_WIDTH "\xff\xfc\x06"},
    {BYTES("\x04"), "<end>", ""},
    {BYTES("\xff\xec"), "<end>", ""},
    {BYTES("\xff\xfb\x00hi\xff\xf1\n"), "[hi]", ASK_WIDTH},
    {BYTES("\xff\xfd\x03\xff\xfb\x1f\xff\xfe\x01\xff\xfc\x18go\n"), "[go]",
     ASK_WIDTH "\xff\xfc\x03"},
    {BYTES("a\xff\xfa\x1f\x00\xff\xff\x00\x18\xff\xf0"
           "b\n"),
     "<resized>[ab]", ""},
    {BYTES("\xff\xfa\x1f\x00\xff\xf0\n"), "[]", ""},
    {BYTES("\xff\xfa\x18\x00xt\xff\xff\n\xff\xf0ok\n"), "[ok]", ""},
    {BYTES("\xff\xff\n\xff\nz\n"), "[\xff][\xff][z]", ""},
};

static const char *frame_all(Framer *framer, const char *input, size_t length, size_t piece,
                             Buffer *answers)
{
    static const char *const marks[] = {"",         "",          "<too long>", "<interrupt>",
                                        "<prompt>", "<resized>", "<end>"};
    Buffer seen = {0};
    for (const char *at = input, *end = input + length; at < end;) {
        Frame frame = framer_next(framer, &at, at + MIN(piece, (size_t)(end - at)), answers);
        if (frame.type == FRAME_LINE)
            buffer_printf(&seen, "[%.*s]", (int)MIN(frame.length, 20), frame.bytes);
        buffer_append_string(&seen, marks[frame.type]);
    }
    framer_fini(framer);
    return test_keep(buffer_string(&seen));
}

static Framer probed(void)
{
    Framer framer = {0};
    Buffer probe = {0};
    telnet_probe(&framer.telnet, &probe);
    ck_assert_mem_eq(probe.data, "\xff\xfd\x00\r\x1b[K", 7);
    buffer_fini(&probe);
    return framer;
}

TEST_EACH(every_split_gives_the_same_frames, COUNT_OF(cases))
{
    for (size_t piece = 1; piece <= cases[round].length; piece++) {
        Framer framer = probed();
        Buffer answers = {0};
        ck_assert_str_eq(
            frame_all(&framer, cases[round].input, cases[round].length, piece, &answers),
            cases[round].frames);
        ck_assert_str_eq(buffer_string(&answers), cases[round].answers);
        buffer_fini(&answers);
    }
}

TEST_EACH(an_overlong_line_is_reported_once_and_skipped, 2)
{
    const char *input = FORMAT("%0*d\r\n%0*d\n%0*d\nnext\n", FRAMER_LONGEST_LINE, 1,
                               FRAMER_LONGEST_LINE + 1, 2, 50000, 3);
    const size_t pieces[] = {1, 1000, 8192, 100000};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        ck_assert_str_eq(frame_all(&(Framer){.raw = round}, input, strlen(input), pieces[i], NULL),
                         "[00000000000000000000]<too long><too long>[next]");
}

TEST(an_endless_subnegotiation_ends)
{
    const char *input = FORMAT("\xff\xfa%0*d\nhelp\n", 2000, 0);
    Framer framer = probed();
    ASSERT_HAS(frame_all(&framer, input, strlen(input), 64, NULL), "[help]");
}

TEST(options_never_loop)
{
    Framer framer = probed();
    Buffer input = {0}, answers = {0};
    for (int i = 0; i < 10000; i++)
        buffer_append_string(&input, "\xff\xfd\x03");
    frame_all(&framer, input.data, input.length, 64, &answers);
    ck_assert_uint_lt(answers.length, 300);
    buffer_fini(&input);
    buffer_fini(&answers);
}

TEST(backspace_erases_a_whole_cp949_character)
{
    // 똠 is 8c 63: its second byte is the letter c.
    ck_assert_str_eq(
        frame_all(&(Framer){.charset = CHARSET_CP949}, BYTES("a\x8c\x63\bb\n"), 1, NULL), "[ab]");
}
