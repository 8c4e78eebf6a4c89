#include "tests/support/json.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void delete_tree(void *json)
{
    cJSON_Delete(json);
}

const cJSON *json_parse(const char *text)
{
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    if (!json)
        test_fail(__FILE__, __LINE__, "not JSON:", text);
    test_defer(delete_tree, json);
    return json;
}

const cJSON *json_at(const cJSON *json, const char *path)
{
    while (json && *path) {
        char key[64];
        size_t length = strcspn(path, ".");
        memory_set_string(key, MIN(sizeof key, length + 1), path);
        int index = (int)strtol(key, NULL, 10);
        json = cJSON_IsArray(json)
                   ? cJSON_GetArrayItem(json, index < 0 ? cJSON_GetArraySize(json) + index : index)
                   : cJSON_GetObjectItemCaseSensitive(json, key);
        path += length + (path[length] == '.');
    }
    return json;
}

const char *json_print(const cJSON *json)
{
    return json ? test_keep(cJSON_PrintUnformatted(json)) : "(missing)";
}

static const cJSON *require(const cJSON *json, const char *path, cJSON_bool (*is)(const cJSON *))
{
    const cJSON *found = json_at(json, path);
    if (!is(found))
        test_fail(__FILE__, __LINE__, FORMAT("no fitting %s in", path), json_print(json));
    return found;
}

long json_int(const cJSON *json, const char *path)
{
    return (long)require(json, path, cJSON_IsNumber)->valuedouble;
}

const char *json_text(const cJSON *json, const char *path)
{
    return require(json, path, cJSON_IsString)->valuestring;
}

bool json_bool(const cJSON *json, const char *path)
{
    return cJSON_IsTrue(require(json, path, cJSON_IsBool));
}

char *json_quotes(char *text)
{
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    return text;
}

const cJSON *json_traffic(const cJSON *line)
{
    const char *path = getenv("ORAKSIL_TEST_TRAFFIC");
    int file = path && line ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file >= 0) {
        const char *text = FORMAT("%s\n", json_print(line));
        REQUIRE(write(file, text, strlen(text)) == (ssize_t)strlen(text) && close(file) == 0);
    }
    return line;
}
