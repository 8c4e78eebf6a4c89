#include "server/content/languages.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

#include "common/unicode.h"

#define ALIAS_PREFIX "alias."

static Language *language_at(const Languages *languages, size_t index)
{
    bool exists = index < BUFFER_COUNT(&languages->all, Language *);
    return exists ? BUFFER_ITEMS(&languages->all, Language *)[index] : NULL;
}

const Language *languages_find(const Languages *languages, const char *code)
{
    Language *language;
    for (size_t i = 0; (language = language_at(languages, i)); i++)
        if (strcasecmp(language->code, code) == 0)
            break;
    return language;
}

void languages_list(const Languages *languages, Buffer *out)
{
    for (size_t i = 0; language_at(languages, i); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", language_at(languages, i)->code);
}

static Language *find_or_add(Languages *languages, const char *code)
{
    Language *language = (Language *)languages_find(languages, code);
    if (!language) {
        language = *BUFFER_PUSH(&languages->all, Language *) = memory_zeroed(sizeof *language);
        SET_STRING(language->code, code);
    }
    return language;
}

// Editors leave lock files such as "~$ko.csv" and ".~lock.ko.csv#" beside the table.
static int is_table(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return isalnum((unsigned char)*entry->d_name) && dot && strcasecmp(dot, ".csv") == 0;
}

static void read_folder(Languages *languages, const char *data_folder, Report *report)
{
    char *folder = memory_format("%s/text", data_folder);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_table, alphasort);
    for (int i = 0; i < count; i++) {
        char *code = entries[i]->d_name, *path = memory_format("%s/%s", folder, code);
        *strrchr(code, '.') = '\0';
        for (char *at = code; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        if (strlen(code) >= sizeof(((Language *)0)->code) ||
            code[strspn(code, "abcdefghijklmnopqrstuvwxyz0123456789-_")])
            report_note(report, path, 0, "passed over: its name is not a language code");
        else
            catalog_read(&find_or_add(languages, code)->table, path, report);
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
}

static void add_aliases(Languages *languages, CatalogRow *row, Report *report)
{
    row->used = true;
    char *folded = unicode_fold(row->text), *rest = folded;
    for (char *word; (word = strsep(&rest, ","));) {
        Buffer packed = {0};
        for (; *word; word++)
            if (*word != ' ')
                buffer_append_char(&packed, *word);
        if (packed.length == 1)
            report_fault(report, row->path, row->line, "a name of one character would hide a move");
        if (!packed.length)
            continue;
        languages->starts_alias[(unsigned char)*packed.data] = true;
        *BUFFER_PUSH(&languages->aliases, Alias) =
            (Alias){buffer_string(&packed), row->id + strlen(ALIAS_PREFIX)};
    }
    free(folded);
}

static bool is_used(const Language *language, const char *id)
{
    const CatalogRow *row = catalog_find(&language->table, id);
    return row && row->used;
}

void languages_load(Languages *languages, const char *const *folders, Span messages, Report *report)
{
    const Language *english = find_or_add(languages, "en");
    size_t faults = report->fault_count;
    for (; *folders; folders++)
        read_folder(languages, *folders, report);
    if (!english->table.rows.length && faults == report->fault_count)
        report_fault(report, "text/en.csv", 0, "not found; name the data folder with --data");
    Language *language;
    for (size_t i = 0; english->table.rows.length && (language = language_at(languages, i)); i++) {
        language_compile(language, english, messages, report);
        size_t count;
        CatalogRow *rows = catalog_range(&language->table, ALIAS_PREFIX, &count);
        for (size_t row = 0; row < count; row++)
            add_aliases(languages, &rows[row], report);
        rows = catalog_range(&language->table, LANGUAGES_PAGE_PREFIX, &count);
        for (size_t row = 0; row < count; row++)
            rows[row].used = true;
    }
    // After a fault, the rows that the broken one would have used are not known.
    for (size_t i = 0; faults == report->fault_count && (language = language_at(languages, i));
         i++) {
        size_t count;
        const CatalogRow *rows = catalog_range(&language->table, "", &count);
        for (size_t row = 0; row < count; row++)
            if (!rows[row].used && !is_used(english, rows[row].id))
                report_note(report, rows[row].path, rows[row].line, "nothing uses the row \"%s\"",
                            rows[row].id);
    }
}

void languages_fini(Languages *languages)
{
    for (size_t i = 0; language_at(languages, i); i++) {
        language_fini(language_at(languages, i));
        free(language_at(languages, i));
    }
    for (size_t i = 0; i < BUFFER_COUNT(&languages->aliases, Alias); i++)
        free(BUFFER_ITEMS(&languages->aliases, Alias)[i].word);
    buffer_fini(&languages->all);
    buffer_fini(&languages->aliases);
}

// Where `line` goes on after `word`, which it may spell with spaces inside; or NULL.
static char *after_word(char *line, const char *word)
{
    for (; *word; line++) {
        if (*line != ' ' && tolower((unsigned char)*line) != (unsigned char)*word++)
            return NULL;
    }
    return *line == '\0' || *line == ' ' ? line + strspn(line, " ") : NULL;
}

const char *languages_resolve_alias(const Languages *languages, const char *game, char **line)
{
    const char *best = NULL;
    char *start = *line;
    int first = tolower((unsigned char)*start);
    if (!languages->starts_alias[first])
        return NULL;
    for (size_t i = 0; i < BUFFER_COUNT(&languages->aliases, Alias); i++) {
        const Alias *alias = &BUFFER_ITEMS(&languages->aliases, Alias)[i];
        char *rest = (unsigned char)*alias->word == first ? after_word(start, alias->word) : NULL;
        if (!rest || rest <= *line)
            continue;
        const char *dot = strchr(alias->target, '.');
        if (game ? dot && strncmp(alias->target, game, (size_t)(dot - alias->target)) == 0 : !dot) {
            best = dot ? dot + 1 : alias->target;
            *line = rest;
        }
    }
    return best;
}
