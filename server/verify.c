#include "server/verify.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/file.h"
#include "common/unicode.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "server/match/record.h"

enum { MOST_BYTES = 64 << 20 };

static bool same_event(const Event *a, const Event *b)
{
    Buffer left = {0}, right = {0};
    json_write_event(&left, a->message, a->object, JSON_FOR_WIRE);
    json_write_event(&right, b->message, b->object, JSON_FOR_WIRE);
    bool same = strcmp(buffer_string(&left), buffer_string(&right)) == 0;
    buffer_fini(&left);
    buffer_fini(&right);
    return same;
}

// These return what is wrong, for the caller to free, or NULL.

static char *compare_events(const Match *recorded, const Match *replayed)
{
    Events told = events_since(&recorded->events, 0), due = events_since(&replayed->events, 0);
    const Event *a = NULL, *b = NULL;
    for (int number = 1;; number++) {
        a = events_after(told, a);
        b = events_after(due, b);
        if (!a && !b)
            return NULL;
        if (a && b && same_event(a, b))
            continue;
        if (number == 1 && a && a->message == &event_started)
            return memory_string("its start does not fit its key, whose hash it must carry");
        return memory_format("event %d is not what its key and moves give", number);
    }
}

static char *play_again(const Match *recorded, const Record *record, const GameData *data)
{
    Match *match = record_play_again(recorded, data);
    char *fault = match->moves.length < recorded->moves.length
                      ? memory_format("move %d is not legal", match->turn + 1)
                      : NULL;
    if (match->status == STATUS_PLAYING && match->seats == 1) // whose resignation is not a move
        match_resign(match, 0, match_has_expired(recorded) ? "expired" : "resigned");
    if (!fault)
        fault = compare_events(recorded, match);
    if (!fault && strcmp(match_answer(match), record->answer) != 0)
        fault = memory_string("its answer is not the one that its key gives");
    match_destroy(match);
    return fault;
}

static char *check(const Match *recorded, const Record *record, const Content *content)
{
    const Game *game = games[recorded->game];
    const GameData *data = &content->games[recorded->game];
    if (recorded->rules_version != game->rules_version)
        return memory_format(
            "it was played under version %d of the %s rules, and this is version %d",
            recorded->rules_version, game->name, game->rules_version);
    if (strcmp(recorded->fingerprint, data->fingerprint) != 0)
        return memory_format(
            "it was played with %s data %s, and this is %s; name its folder with --data",
            game->name, recorded->fingerprint, data->fingerprint);
    return play_again(recorded, record, data);
}

static bool verify_record(const char *text, const Content *content)
{
    Record record = {0};
    Refusal cause;

    Match *recorded = record_parse(text, NULL, &record, &cause);
    char *fault = recorded ? check(recorded, &record, content) : record_describe(&cause);
    char *line = !recorded || fault
                     ? memory_format("match %s: NOT VERIFIED: %s",
                                     *record.match.text ? record.match.text : "?", fault)
                     : memory_format("match %s: verified (%s, %s)", record.match.text, record.game,
                                     recorded->seats > 1 ? mode_names[recorded->mode]
                                                         : status_names[recorded->status]);
    Buffer inert = {0};
    unicode_append_inert(&inert, line);
    puts(buffer_string(&inert));
    buffer_fini(&inert);
    free(line);
    bool verified = !fault;
    free(fault);
    if (recorded)
        match_destroy(recorded);
    return verified;
}

// Counts the records in a document, and those of them that fail.
static void verify_document(const cJSON *json, const Content *content, int *count, int *failed)
{
    Buffer records = {0}; // as text, since reading one ends the life of `json`
    const cJSON *export = cJSON_GetObjectItemCaseSensitive(json, "export"), *item;
    cJSON_ArrayForEach (item, cJSON_GetObjectItemCaseSensitive(export ? export : json, "replays"))
        *BUFFER_PUSH(&records, char *) = cJSON_PrintUnformatted(item);
    if (cJSON_HasObjectItem(json, "moves") || cJSON_HasObjectItem(json, "rules_version"))
        *BUFFER_PUSH(&records, char *) = cJSON_PrintUnformatted(json);
    BUFFER_EACH (&records, char *, record) {
        ++*count;
        *failed += !verify_record(*record, content);
        free(*record);
    }
    buffer_fini(&records);
}

bool verify_file(const char *path, const Content *content)
{
    Buffer file = {0};
    int count = 0, failed = 0;
    bool readable = file_read(path, MOST_BYTES, &file);
    const char *cause = readable ? "it holds no finished match as JSON in UTF-8" : strerror(errno);
    char *text = buffer_string(&file);
    text += strncmp(text, "\ufeff", 3) == 0 ? 3 : 0;
    const cJSON *whole = readable ? json_read(text, strlen(text)) : NULL;
    if (whole)
        verify_document(whole, content, &count, &failed);
    // What was saved from a connection has other lines around the one that matters.
    for (char *line; readable && !whole && (line = strsep(&text, "\r\n"));) {
        const char *brace = strchr(line, '{');
        const cJSON *json = brace ? json_read(brace, strlen(brace)) : NULL;
        verify_document(json, content, &count, &failed);
        if (brace && !json && strstr(brace, "\"rules_version\"")) {
            puts("a line with a match in it is not valid JSON: NOT VERIFIED");
            count++;
            failed++;
        }
    }
    json_read_release();
    buffer_fini(&file);
    if (!count)
        fprintf(stderr, "oraksil: cannot verify %s: %s\n", path, cause);
    return count && !failed;
}
