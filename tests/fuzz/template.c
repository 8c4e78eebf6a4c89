// Text tables: any file gives faults or a template that renders valid text in every layout.
#include <stdio.h>

#include "common/unicode.h"
#include "protocol/render.h"
#include "tests/fuzz/harness.h"

typedef struct {
    int32_t hp, most;
} Part;

typedef struct {
    const char *name;
    int64_t number;
    bool on;
    Part part;
    const Part *none;
    Span parts, names;
} Sample;

static const Message part = {PART(Part, FIELD(Part, hp, AS_INT), FIELD(Part, most, AS_INT))};
static const Message sample = {
    MESSAGE("sample", "a", Sample, FIELD(Sample, name, AS_STRING), FIELD(Sample, number, AS_INT),
            FIELD(Sample, on, AS_BOOL), FIELD(Sample, part, AS_OBJECT(part)),
            FIELD(Sample, none, AS_POINTER(part)), FIELD(Sample, parts, AS_LIST(part)),
            FIELD(Sample, names, AS_LIST(message_text_item)))};

void fuzz(char *input, size_t length)
{
    const char *path = test_path("table.csv");
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(input, 1, length, file) == length && fclose(file) == 0);
    Language *language = test_keep(memory_zeroed(sizeof *language));
    Report report = {0};
    catalog_read(&language->table, path, &report);
    language_compile(language, language, (Span){MESSAGES(&sample), 1}, &report);
    Sample shown = {"한_\x1b{x}",
                    1800000000,
                    true,
                    {3, 0},
                    NULL,
                    {(Part[]){{-1, 7}, {9, 2}}, 2},
                    {NAMES("ann", "bob"), 2}};
    for (int i = 0; i <= LAYOUTS && !report.fault_count; i++) {
        Buffer out = {0};
        render_lines(&out, &(Screen){language, i % LAYOUTS, i % 2, i == LAYOUTS ? 20 : 0},
                     (Value){&sample, &shown});
        REQUIRE(unicode_valid_length(out.data, out.length) == out.length);
        buffer_fini(&out);
    }
    language_fini(language);
    report_fini(&report);
}
