#include "protocol/render.h"
#include "tests/support/test.h"

typedef struct {
    const char *name;
    int32_t hp, most;
} Sample;

static const Message sample = {MESSAGE("sample", "sample", Sample, FIELD(Sample, name, AS_STRING),
                                       FIELD(Sample, hp, AS_INT), FIELD(Sample, most, AS_INT))};

// The rendered row, or the faults.
static const char *render(const char *row, const char *name, bool color)
{
    Language *language = test_keep(memory_zeroed(sizeof *language));
    Report report = {0};
    catalog_read(
        &language->table,
        test_write("t.csv",
                   FORMAT("id,text\nsample,%s\nkind.1,one\nkind,many\nloop,{{row:sample}}\n", row)),
        &report);
    language_compile(language, language, (Span){MESSAGES(&sample), 1}, &report);
    Buffer out = {0};
    if (report.fault_count)
        buffer_append_string(&out, buffer_string(&report.faults));
    else
        render_text(&out, &(Screen){language, .color = color},
                    (Value){&sample, &(Sample){name, 1, 4}});
    language_fini(language);
    report_fini(&report);
    return test_keep(buffer_string(&out));
}

TEST(markup_renders)
{
    static const char *const cases[][2] = {
        {"{blue:words}", "\x1b[34mwords\x1b[0m"},
        {"{cyanBright:{{name}}}", "\x1b[96m한글\x1b[0m"},
        {"{bold:a{bgRed:b}c}", "\x1b[1ma\x1b[41mb\x1b[0m\x1b[1mc\x1b[0m"},
        {"{{name}}\\n{{ name }}", "한글\n한글"},
        {"\\s\\{\\}\\\\", " {}\\"},
        {"{{name}}{{tab:6}}|{{hp|right:3}}", "한글  |  1"},
        {"{{hp|pick:kind}} {{most|pick:kind}}", "one many"},
        {"{{hp|plural:try:tries}} {{most|plural:try:tries}}", "try tries"},
        {"{{hp|percent:most}} {{most|per:hp}} {{most|repeat:*}} {{name|spaced}}",
         "25% 4.0 **** 한 글"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(render(cases[i][0], "한글", true), cases[i][1]);
    ck_assert_str_eq(render("{red:{{hp|bar:most:8}}}", "", false), "██░░░░░░");
}

TEST(a_value_is_never_markup_or_a_control)
{
    ck_assert_str_eq(render("{{name}}", "{red:{{hp}}}\\n\x1b[2J", true),
                     "{red:{{hp}}}\\n\ufffd[2J");
}

TEST(faults_name_file_line_and_cause)
{
    static const char *const cases[][2] = {
        {"{words: blue}", "t.csv:2: unknown colour \"words\""},
        {"{{nmae}}", "t.csv:2: unknown variable \"nmae\"; this row has name, hp, most"},
        {"{red:open", "t.csv:2: a colour's { is never closed"},
        {"{{name", "t.csv:2: {{ is never closed"},
        {"a}", "t.csv:2: } closes nothing"},
        {"{name}", "t.csv:2: { must open"},
        {"{{name|shout}}", "t.csv:2: unknown filter \"shout\""},
        {"{{name|repeat:x}}", "t.csv:2: \"repeat\" does not work on \"name\""},
        {"{{name.first}}", "t.csv:2: \"name\" has no part \"first\""},
        {"{{hp|if:nowhere}}", "t.csv:2: there is no row \"nowhere\""},
        {"{{row:loop}}", "t.csv:5: the row \"sample\" ends up inside itself"},
        {"{{tab:0}}", "is not a width"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_HAS(render(cases[i][0], "", true), cases[i][1]);
}
