#include "server/content/content.h"

#include <dirent.h>
#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol/json_write.h"
#include "server/content/csv_table.h"

static char *choose_path(const char *shipped, const char *overrides, const char *name)
{
    char *path = overrides ? memory_format("%s/%s", overrides, name) : NULL;
    if (path && (access(path, F_OK) == 0 || errno != ENOENT))
        return path;
    free(path);
    return memory_format("%s/%s", shipped, name);
}

static void summarize(GameData *data, const Game *game, Report *report)
{
    Buffer json = {0};
    for (size_t i = 0; i < GAME_MOST_FILES && game->files[i].name; i++) {
        const DataTable *table = &data->tables[i];
        const Message *row = game->files[i].row;
        size_t start = json.length;
        for (size_t r = 0; r < table->count; r++)
            json_write_object(&json, row, (const char *)table->rows + r * row->size,
                              JSON_FOR_STORE);
        if (game->files[i].settings)
            report_note(report, table->path, 0, "%.*s", (int)(json.length - start),
                        buffer_string(&json) + start);
        else
            report_note(report, table->path, 0, "%zu rows", table->count);
    }
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)buffer_string(&json), json.length);
    sodium_bin2hex(data->fingerprint, sizeof data->fingerprint, hash, sizeof data->fingerprint / 2);
    report_note(report, game->name, 0, "rules version %d, data fingerprint %s", game->rules_version,
                data->fingerprint);
    buffer_fini(&json);
}

static void load_game(GameData *data, const Game *game, const char *shipped, const char *overrides,
                      Report *report)
{
    bool sound = true;
    for (size_t i = 0; i < GAME_MOST_FILES && game->files[i].name; i++) {
        data->tables[i].path = choose_path(shipped, overrides, game->files[i].name);
        sound &= csv_table_read(&data->tables[i], &game->files[i], report);
    }
    if (sound && game->prepare)
        game->prepare(data->tables, report);
    if (sound)
        summarize(data, game, report);
}

// A table in the wrong place would otherwise be passed over in silence.
static void check_overrides(const char *folder, Report *report)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        report_fault(report, folder, 0, "%s", strerror(errno));
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        for (size_t i = 0; i < game_count; i++) {
            for (size_t f = 0; f < GAME_MOST_FILES && games[i]->files[f].name; f++) {
                const char *name = games[i]->files[f].name;
                if (strcasecmp(entry->d_name, strrchr(name, '/') + 1) == 0)
                    report_fault(report, folder, 0, "%s belongs at %s", entry->d_name, name);
            }
        }
        if (strcasecmp(entry->d_name, "en.csv") == 0 || strcasecmp(entry->d_name, "ko.csv") == 0)
            report_fault(report, folder, 0, "%s belongs in the folder text", entry->d_name);
    }
    closedir(listing);
}

// These are picked by a game's name, so no message would miss them.
static void check_game_rows(const Language *english, Report *report)
{
    static const char *const kinds[] = {"game", "blurb", "place", "help", "rules_of"};
    for (size_t game = 0; english->table.rows.length && game < game_count; game++) {
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
            char *id = memory_format("%s.%s", kinds[kind], games[game]->name);
            if (!catalog_find(&english->table, id))
                report_fault(report, "text/en.csv", 0, "the row \"%s\" is missing", id);
            free(id);
        }
    }
}

Content *content_load(const char *shipped, const char *overrides, Span messages, Report *report)
{
    Content *content = memory_zeroed(sizeof *content);
    content->users = 1;
    content->messages = messages;
    content->shipped = memory_string(shipped);
    if (overrides) {
        content->overrides = memory_string(overrides);
        check_overrides(overrides, report);
    }
    for (size_t i = 0; i < game_count; i++)
        load_game(&content->games[i], games[i], shipped, overrides, report);
    DataTable *badges = &content->badges.table;
    badges->path = choose_path(shipped, overrides, badges_file.name);
    if (csv_table_read(badges, &badges_file, report)) {
        badges_prepare(&content->badges, report);
        report_note(report, badges->path, 0, "%zu rows", badges->count);
    }

    languages_load(&content->languages, NAMES(shipped, overrides), messages, report);

    check_game_rows(languages_find(&content->languages, "en"), report);
    web_assets_load(&content->assets, NAMES(shipped, overrides), &content->languages, report);
    if (!report->fault_count)
        return content;
    content_release(content);
    return NULL;
}

void content_release(Content *content)
{
    if (--content->users)
        return;
    for (size_t i = 0; i < game_count; i++)
        for (size_t f = 0; f < GAME_MOST_FILES; f++)
            csv_table_fini(&content->games[i].tables[f]);
    csv_table_fini(&content->badges.table);
    web_assets_fini(&content->assets);
    languages_fini(&content->languages);
    free(content->shipped);
    free(content->overrides);
    free(content);
}
