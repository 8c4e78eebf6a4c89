// Typed words, against every command and every game's options; and names.
#include "common/likeness.h"
#include "common/unicode.h"
#include "server/app/registry.h"
#include "server/commands/admin/admin.h"
#include "server/players/name.h"
#include "server/players/play_key.h"
#include "tests/fuzz/harness.h"
#include "tests/support/fixture.h"

static void bind_all(const Command *const *command, const char *words)
{
    for (; *command; command++) {
        Request request;
        Refusal refusal = {0};
        char *leftovers = test_keep(memory_zeroed(strlen(words) + 2));
        REQUIRE(
            bind_words(&(*command)->request, &request, FORMAT("%s", words), leftovers, &refusal) ||
            refusal.kind);
    }
}

void fuzz(char *input, size_t length)
{
    if (unicode_valid_length(input, length) != length)
        return;
    bind_all(registry_commands, input);
    bind_all(admin_commands, input);
    for (size_t i = 0; i < game_count; i++) {
        bind_arguments(games[i]->options, &(GameScratch){0},
                       (Arguments){.words = FORMAT("%s", input)}, &(Refusal){0});
        languages_resolve_alias(&fixture_content()->languages, games[i]->name, &(char *){input});
    }

    play_key_is_shaped(input);
    Name name, again;
    if (!name_parse(input, &name, &(Refusal){0}))
        return;
    name_is_reserved(&name);
    REQUIRE(*(char *)test_keep(likeness_of(name.shown)));
    REQUIRE(name_parse(name.shown, &again, &(Refusal){0}) && strcmp(again.key, name.key) == 0);
}
