#include "protocol/json_read.h"

#include <ctype.h>
#include <stdalign.h>
#include <stdlib.h>

#include "common/unicode.h"

// A request's tree fits the arena; only a larger one goes on to malloc.
static _Thread_local struct {
    alignas(max_align_t) char bytes[4096];
    size_t used;
    bool parsing;
    Buffer overflow; // void *
} arena;

static void *arena_take(size_t size)
{
    if (!arena.parsing)
        return malloc(size);
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > sizeof arena.bytes - arena.used)
        return *BUFFER_PUSH(&arena.overflow, void *) = memory_resize(NULL, size);
    arena.used += size;
    return arena.bytes + arena.used - size;
}

static void arena_give_back(void *block)
{
    if (!arena.parsing)
        free(block);
}

// cJSON may be used from several threads if its hooks are set before any starts, and nobody calls
// cJSON_GetErrorPtr() or setlocale().
__attribute__((constructor)) static void set_hooks(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = arena_take, .free_fn = arena_give_back});
}

void json_read_release(void)
{
    arena.used = 0;
    if (!arena.overflow.data)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&arena.overflow, void *); i++)
        free(BUFFER_ITEMS(&arena.overflow, void *)[i]);
    buffer_fini(&arena.overflow);
}

// The skip functions return where the token ends, or NULL if cJSON would wrongly accept it.

static const char *skip_digits(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at > start ? at : NULL;
}

static const char *skip_number(const char *at, const char *end)
{
    const char *whole = at + (*at == '-');
    at = skip_digits(whole, end);
    if (!at || (*whole == '0' && at > whole + 1))
        return NULL;
    if (at < end && *at == '.' && !(at = skip_digits(at + 1, end)))
        return NULL;
    if (at < end && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-')), end);
    return at;
}

static const char *skip_escape(const char *at, const char *end)
{
    if (end - at < 2)
        return NULL;
    if (at[1] != 'u')
        return at + 2;
    if (end - at < 6 || memcmp(at + 2, "0000", 4) == 0)
        return NULL;
    for (int i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)at[i]))
            return NULL;
    return at + 6;
}

static const char *skip_string(const char *start, const char *end)
{
    unsigned char seen = 0;
    for (const char *at = start + 1; at && at < end;) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '"') {
            size_t length = (size_t)(at - start);
            return seen < 0x80 || unicode_valid_length(start, length) == length ? at + 1 : NULL;
        }
        if (byte < ' ')
            return NULL;
        seen |= byte;
        at = byte == '\\' ? skip_escape(at, end) : at + 1;
    }
    return NULL;
}

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

// cJSON checks the structure, but is lax about numbers, strings and white space.
static bool has_sound_tokens(const char *at, const char *end)
{
    while (at && at < end) {
        if (*at == '"')
            at = skip_string(at, end);
        else if (*at == '-' || (*at >= '0' && *at <= '9'))
            at = skip_number(at, end);
        else if ((*at > ' ' && *at <= '~') || is_space(*at))
            at++;
        else
            return false;
    }
    return at != NULL;
}

const cJSON *json_read(const char *text, size_t length)
{
    json_read_release();
    const char *end = text + length, *stop;
    if (!has_sound_tokens(text, end))
        return NULL;
    arena.parsing = true;
    const cJSON *json = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    arena.parsing = false;
    while (json && stop < end)
        if (!is_space(*stop++))
            return NULL;
    return json;
}

static JsonPiece trimmed(const char *start, const char *end)
{
    while (start < end && is_space(*start))
        start++;
    while (start < end && is_space(end[-1]))
        end--;
    return (JsonPiece){start, (size_t)(end - start)};
}

bool json_split(JsonPiece whole, char opening, Buffer *pieces)
{
    whole = trimmed(whole.text, whole.text + whole.length);
    char closing = opening == '[' ? ']' : '}';
    if (whole.length < 2 || *whole.text != opening || whole.text[whole.length - 1] != closing)
        return false;
    const char *start = whole.text + 1, *at = start, *end = whole.text + whole.length - 1;
    if (!trimmed(start, end).length)
        return true;
    for (int depth = 0; at && at < end; at = *at == '"' ? skip_string(at, end) : at + 1) {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        if (*at == ',' && depth == 0) {
            *BUFFER_PUSH(pieces, JsonPiece) = trimmed(start, at);
            start = at + 1;
        }
    }
    *BUFFER_PUSH(pieces, JsonPiece) = trimmed(start, end);
    return at != NULL;
}
