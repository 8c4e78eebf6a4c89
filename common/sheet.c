#include "common/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "common/file.h"
#include "common/unicode.h"

enum { MOST_TITLE_ROWS = 10 };

// One pass over the file with one delimiter.
typedef struct {
    const char *path;
    const char *const *columns;
    SheetRowFn *on_row;
    void *context;
    Report *report;

    Buffer cells; // char *, of the row so far
    int line, row_line, title_rows;
    size_t header_width; // 0 until the header is found
    size_t places[SHEET_MOST_COLUMNS];
    // The row that came nearest to being the header.
    size_t most_found;
    const char *missing;
    int missing_line;
} Reader;

bool sheet_cell_is(const char *cell, const char *name)
{
    for (; *cell && *name; cell++, name++)
        if (tolower((unsigned char)*cell) != *name && !(*name == '_' && strchr(" -", *cell)))
            return false;
    return *cell == *name;
}

// Spreadsheets pad with no-break spaces, and macOS decomposes Hangul.
static char *clean_cell(const char *bytes, size_t length)
{
    Buffer cell = {0};
    buffer_append(&cell, bytes, length);
    for (char *at; (at = strstr(buffer_string(&cell), "\u00a0"));)
        buffer_splice(&cell, (size_t)(at - cell.data), 2, " ", 1);
    const char *trimmed = unicode_trim(cell.data);
    char *clean = unicode_is_ascii(bytes, length) ? memory_string(trimmed) : unicode_nfc(trimmed);
    buffer_fini(&cell);
    return clean;
}

static void on_cell(void *bytes, size_t length, void *context)
{
    Reader *reader = context;
    *BUFFER_PUSH(&reader->cells, char *) = clean_cell(bytes, length);
}

static void try_header(Reader *reader, char **cells, size_t width)
{
    // Deep in a list without a header, a cell could pass for one and hide the rows above it.
    if (reader->title_rows++ > MOST_TITLE_ROWS)
        return;
    size_t found = 0;
    const char *missing = NULL, *doubled = NULL;
    for (size_t column = 0; reader->columns[column]; column++) {
        size_t matches = 0;
        for (size_t place = 0; place < width; place++) {
            if (sheet_cell_is(cells[place], reader->columns[column])) {
                reader->places[column] = place;
                matches++;
            }
        }
        found += matches > 0;
        missing = matches == 0 && !missing ? reader->columns[column] : missing;
        doubled = matches > 1 ? reader->columns[column] : doubled;
    }
    if (!missing) {
        reader->header_width = width;
        if (doubled)
            report_fault(reader->report, reader->path, reader->row_line,
                         "two columns are named \"%s\"", doubled);
    } else if (found > reader->most_found) {
        reader->most_found = found;
        reader->missing = missing;
        reader->missing_line = reader->row_line;
    }
}

static void deliver(Reader *reader, char **cells, size_t width)
{
    if (width > reader->header_width) {
        report_fault(reader->report, reader->path, reader->row_line,
                     "more cells than the header has; put a text that holds the separator in "
                     "double quotes");
        return;
    }
    char empty[] = "";
    char *chosen[SHEET_MOST_COLUMNS];
    for (size_t column = 0; reader->columns[column]; column++)
        chosen[column] = reader->places[column] < width ? cells[reader->places[column]] : empty;
    reader->on_row(reader->context, reader->row_line, chosen);
}

static void drop_cells(Reader *reader)
{
    for (size_t i = 0; i < BUFFER_COUNT(&reader->cells, char *); i++)
        free(BUFFER_ITEMS(&reader->cells, char *)[i]);
    reader->cells.length = 0;
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    Reader *reader = context;
    char **cells = BUFFER_ITEMS(&reader->cells, char *);
    size_t width = BUFFER_COUNT(&reader->cells, char *);
    while (width > 0 && !*cells[width - 1])
        width--;
    if (width > 0)
        (reader->header_width ? deliver : try_header)(reader, cells, width);
    drop_cells(reader);
    reader->row_line = reader->line + 1;
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\r\n");
    length += text[length] == '\r';
    return length + (text[length] == '\n');
}

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

// Feeds libcsv a line at a time, to know where each row starts. False means a misplaced quote.
static bool parse(Reader *reader, const char *text, char delimiter)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_space);
    bool sound = true;
    reader->row_line = 1;
    reader->title_rows = 0;
    for (reader->line = 1; *text && sound; reader->line++) {
        size_t length = line_length(text);
        sound = csv_parse(&parser, text, length, on_cell, on_row_end, reader) == length;
        text += length;
    }
    sound = sound && csv_fini(&parser, on_cell, on_row_end, reader) == 0;
    csv_free(&parser);
    drop_cells(reader);
    buffer_fini(&reader->cells);
    return sound;
}

static bool read_table(Reader *reader, const char *text)
{
    // The separator is the one under which some row holds every column's name.
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        bool sound = parse(reader, text, *delimiter);
        if (!reader->header_width)
            continue;
        if (!sound)
            report_fault(reader->report, reader->path, reader->row_line,
                         "a double quote is misplaced or never closed; inside a quoted cell, "
                         "write it twice");
        return sound;
    }
    Buffer names = {0};
    for (const char *const *column = reader->columns; *column; column++)
        buffer_printf(&names, "%s%s", names.length ? "," : "", *column);
    if (reader->missing)
        report_fault(reader->report, reader->path, reader->missing_line,
                     "the header has no column \"%s\"; it needs: %s", reader->missing, names.data);
    else
        report_fault(reader->report, reader->path, 1, "no header row; it needs: %s", names.data);
    buffer_fini(&names);
    return false;
}

static bool check_encoding(const char *path, Buffer *contents, Report *report)
{
    const char *text = buffer_string(contents);
    size_t valid = unicode_valid_length(text, strlen(text));
    if (valid == contents->length)
        return true;
    int line = 1;
    for (size_t at = 0; at < valid && (at += line_length(text + at)) <= valid;)
        line += strchr("\r\n", text[at - 1]) != NULL;
    report_fault(report, path, line, "not UTF-8 text; save the file as \"CSV UTF-8\"");
    return false;
}

bool sheet_read(const char *path, const char *const *columns, SheetRowFn *on_row, void *context,
                Report *report)
{
    Buffer contents = {0};
    bool sound = file_read(path, SHEET_MOST_BYTES, &contents);
    if (!sound && errno == EFBIG)
        report_fault(report, path, 0, "larger than %d MiB", SHEET_MOST_BYTES >> 20);
    else if (!sound)
        report_fault(report, path, 0, "%s", strerror(errno));
    if (sound && (sound = check_encoding(path, &contents, report))) {
        Reader reader = {.path = path,
                         .columns = columns,
                         .on_row = on_row,
                         .context = context,
                         .report = report};
        bool has_bom = strncmp(contents.data, "\ufeff", 3) == 0;
        sound = read_table(&reader, contents.data + (has_bom ? 3 : 0));
    }
    buffer_fini(&contents);
    return sound;
}
