#include "server/content/csv_table.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/sheet.h"
#include "protocol/bind.h"

typedef struct {
    const DataFile *file;
    const char *path;
    Report *report;
    Buffer rows;
    uint64_t given; // of a settings file
} TableReader;

// Undoes a spreadsheet's formatting: "50 %", "12.0", "12,00" and "1.2e+01". "1.000" may be a
// thousand, and is refused.
static bool bind_number(const Field *field, void *row, char *cell)
{
    char *mark = strpbrk(cell, ".,"), *end;
    if (mark && strspn(mark + 1, "0123456789") == 3 && !strchr(mark, 'e'))
        return false;
    if (mark)
        *mark = '.';
    double value = strtod(cell, &end);
    return end > cell && !end[strspn(end, " %")] && value >= 0 && value <= INT32_MAX &&
           value == (int32_t)value && bind_int(field, row, (int32_t)value, &(Refusal){0});
}

static void describe(const Field *field, Buffer *out)
{
    if (field->type == FIELD_INT) {
        buffer_printf(out, "a whole number from %" PRId64 " to %" PRId64, field->min, field->max);
    } else if (field->type == FIELD_ENUM) {
        buffer_append_string(out, "one of ");
        bind_choices(field, ", ", out);
    } else {
        buffer_printf(out, "%" PRId64 " to %" PRId64 " of the characters %s", field->min,
                      field->max, field->alphabet);
    }
}

static bool bind_cell(TableReader *reader, int line, const Field *field, void *row,
                      const char *cell)
{
    char *tidy = memory_string(cell);
    for (char *at = tidy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    bool sound = field->type == FIELD_INT ? bind_number(field, row, tidy)
                                          : bind_word(field, row, tidy, &(Refusal){0});
    free(tidy);
    if (!sound) {
        Buffer wanted = {0};
        describe(field, &wanted);
        report_fault(reader->report, reader->path, line, "%s is \"%.60s\", but must be %s",
                     field->name, cell, buffer_string(&wanted));
        buffer_fini(&wanted);
    }
    return sound;
}

static void on_row(void *context, int line, char **cells)
{
    TableReader *reader = context;
    const Message *message = reader->file->row;
    bool blank = true, sound = true;
    FIELD_EACH (message, field)
        blank &= !*cells[field - message->fields];
    if (blank) // only a note in some other column
        return;
    void *row = buffer_push(&reader->rows, message->size);
    FIELD_EACH (message, field)
        sound &= bind_cell(reader, line, field, row, *cells++);
    const char *cause = sound && reader->file->check ? reader->file->check(row) : NULL;
    if (cause)
        report_fault(reader->report, reader->path, line, "%s", cause);
}

static void on_setting(void *context, int line, char **cells)
{
    TableReader *reader = context;
    const Message *message = reader->file->row;
    const Field *field = message->fields;
    while (field->name && !sheet_cell_is(cells[0], field->name))
        field++;
    if (!*cells[0] && !*cells[1])
        return;
    if (!field->name)
        report_fault(reader->report, reader->path, line, "unknown name \"%.60s\"", cells[0]);
    else if (!bind_mark_given(message, field, &reader->given, &(Refusal){0}))
        report_fault(reader->report, reader->path, line, "%s is given twice", field->name);
    else
        bind_cell(reader, line, field, reader->rows.data, cells[1]);
}

static void read_settings(TableReader *reader)
{
    const Message *message = reader->file->row;
    message_init(message, buffer_push(&reader->rows, message->size));
    if (!sheet_read(reader->path, NAMES("name", "value"), on_setting, reader, reader->report))
        return;
    FIELD_EACH (message, field)
        if (!field->optional && !(reader->given >> (field - message->fields) & 1))
            report_fault(reader->report, reader->path, 0, "there is no row for %s", field->name);
}

static void read_rows(TableReader *reader)
{
    const char *columns[SHEET_MOST_COLUMNS + 1] = {0};
    const Message *message = reader->file->row;
    FIELD_EACH (message, field)
        columns[field - message->fields] = field->name;
    if (sheet_read(reader->path, columns, on_row, reader, reader->report) && !reader->rows.length)
        report_fault(reader->report, reader->path, 0, "no rows below the header");
}

bool csv_table_read(DataTable *table, const DataFile *file, Report *report)
{
    size_t faults = report->fault_count;
    TableReader reader = {.file = file, .path = table->path, .report = report};
    (file->settings ? read_settings : read_rows)(&reader);
    table->rows = reader.rows.data;
    table->count = reader.rows.length / file->row->size;
    return report->fault_count == faults;
}

void csv_table_fini(DataTable *table)
{
    free(table->path);
    free(table->rows);
}
