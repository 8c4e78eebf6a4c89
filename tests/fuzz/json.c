// The checks around cJSON, and all that is bound from JSON: requests and stored matches.
#include "common/unicode.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "server/app/registry.h"
#include "server/match/record.h"
#include "tests/fuzz/harness.h"
#include "tests/support/fixture.h"

void fuzz(char *input, size_t length)
{
    const cJSON *json = json_read(test_keep(memory_copy(input, length + !length)), length);
    REQUIRE(!json || (unicode_valid_length(input, length) == length && strlen(input) == length));
    Refusal refusal;
    Request request;
    for (const Command *const *command = registry_commands; cJSON_IsObject(json) && *command;
         command++)
        bind_json(&(*command)->request, &request, json, NAMES("op", "id"), &refusal);
    Match *match = record_parse(input, fixture_content()->games, &(Record){0}, &refusal);
    Buffer written = {0};
    if (match) {
        json_write_events(&written, events_since(&match->events, 0), JSON_FOR_STORE);
        REQUIRE(json_read(written.data, written.length));
        match_destroy(match);
    }
    if (unicode_valid_length(input, length) == length) {
        written.length = 0;
        json_write_string(&written, input);
        const cJSON *again = json_read(written.data, written.length);
        REQUIRE(again && strcmp(again->valuestring, input) == 0);
    }
    buffer_fini(&written);
    json_read_release();
}
