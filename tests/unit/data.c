// Data files as operators really save them.
#include "server/games/rogue/rogue_data.h"
#include "server/session/send.h"
#include "tests/support/fixture.h"

static const char *replace(const char *text, const char *old, const char *new)
{
    Buffer out = {0};
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        buffer_printf(&out, "%.*s%s", (int)(at - text), text, new);
    buffer_append_string(&out, text);
    return test_keep(buffer_string(&out));
}

static const char *shipped(const char *name)
{
    return test_read(FORMAT(SOURCE_ROOT "/data/%s", name), NULL);
}

static const Content *load_with(const char *name, const char *contents, const char **faults)
{
    test_write(FORMAT("data/%s", name), contents);
    return fixture_load(test_path("data"), faults);
}

static const struct {
    const char *above, *old, *new;
} variants[] = {
    {"\xef\xbb\xbf", "\n", "\r\n"},
    {"", "\n", "\r"},
    {"", ",", ";"},
    {"sep=;\n", ",", ";"},
    {"", ",", "\t"},
    {"", ",", " , "},
    {"Monsters of the autumn season,,\n\n", "\n", "\n,,,\n\n"},
    {"", "wave,name,hp,attack,max_attack", "Wave,NAME,HP,\"Attack\",Max Attack"},
    {"", "slime,30,5,40", "Slime,3.0E+01,\"5,00\",40%"},
    {"", "\n", ",,\n"},
};

TEST_EACH(a_spreadsheets_habits_change_nothing, COUNT_OF(variants))
{
    const char *text =
        FORMAT("%s%s", variants[round].above,
               replace(shipped("rogue/monsters.csv"), variants[round].old, variants[round].new));
    ck_assert_str_ne(text, shipped("rogue/monsters.csv"));
    int rogue = game_find("rogue");
    ck_assert_str_eq(load_with("rogue/monsters.csv", text, NULL)->games[rogue].fingerprint,
                     fixture_content()->games[rogue].fingerprint);
}

static const struct {
    const char *file, *old, *new, *fault;
} faulty[] = {
    {"rogue/monsters.csv", "slime,30", "slime,1.000",
     "monsters.csv:2: hp is \"1.000\", but must be a whole number from 1 to 9999"},
    {"rogue/monsters.csv", "slime,30", "slime,", "monsters.csv:2: hp is \"\""},
    {"rogue/monsters.csv", "1,cave_bat", "1,\"cave_bat",
     "monsters.csv:3: a double quote is misplaced"},
    {"rogue/monsters.csv", "cave_bat", "cave\xb5", "monsters.csv:3: not UTF-8"},
    {"rogue/monsters.csv", ",luck,", ",lcuk,", "monsters.csv:1: the header has no column \"luck\""},
    {"rogue/monsters.csv", "\n7,", "\n8,", "monsters.csv: wave 7 has no monster"},
    {"rogue/monsters.csv", "0,0,80,20,0", "0,0,0,0,9",
     "monsters.csv:2: attack_weight and special_weight are both 0"},
    {"rogue/numbers.csv", "special_requirement,50", "special_requirement,0.5",
     "numbers.csv:7: special_requirement is \"0.5\""},
    {"rogue/numbers.csv", "player_luck", "player_hp", "numbers.csv:6: player_hp is given twice"},
    {"rogue/numbers.csv", "player_luck", "player_lcuk",
     "numbers.csv: there is no row for player_luck"},
    {"hangman/words.csv", "word\naardvark", "aardvark",
     "words.csv:1: no header row; it needs: word"},
    {"hangman/words.csv", "aardvark", "café", "words.csv:2: word is \"café\""},
    {"text/en.csv", "id,text\n", "id,text\nx,one, two\n",
     "en.csv:2: more cells than the header has"},
    {"text/en.csv", "id,text\n", "id,text\nx,\"a\nb\"\nx,c\n",
     "en.csv:4: \"x\" has another text on line 2"},
    {"text/ko.csv", "{{strikes}}스트라이크", "{{strike}}", "unknown variable \"strike\""},
};

TEST_EACH(a_fault_names_file_line_and_cause, COUNT_OF(faulty))
{
    const char *faults;
    ck_assert_ptr_null(load_with(
        faulty[round].file,
        replace(shipped(faulty[round].file), faulty[round].old, faulty[round].new), &faults));
    ASSERT_HAS(faults, faulty[round].fault);
}

TEST(a_table_in_the_wrong_folder_is_a_fault)
{
    const char *faults;
    ck_assert_ptr_null(load_with("words.csv", "word\napple\n", &faults));
    ASSERT_HAS(faults, "words.csv belongs at hangman/words.csv");
}

static const char *sentence(const Content *content, const char *code, const Message *message)
{
    Buffer out = {0};
    render_text(&out, &(Screen){languages_find(&content->languages, code)}, (Value){message, NULL});
    return test_keep(buffer_string(&out));
}

TEST(a_further_language_falls_back_row_by_row)
{
    const Content *content =
        load_with("text/de.csv", "text;id\nVoll!;push.full\n;push.replaced\n", NULL);
    ck_assert_str_eq(sentence(content, "de", &push_full), "Voll!");
    ck_assert_str_eq(sentence(content, "de", &push_replaced),
                     sentence(content, "en", &push_replaced));
    ck_assert_str_eq(sentence(content, "de", &push_shutdown),
                     sentence(content, "en", &push_shutdown));
}

TEST(english_and_korean_are_complete_and_have_no_dead_rows)
{
    const Languages *languages = &fixture_content()->languages;
    size_t count, korean_count;
    const CatalogRow *english = catalog_range(&languages_find(languages, "en")->table, "", &count);
    const CatalogRow *korean =
        catalog_range(&languages_find(languages, "ko")->table, "", &korean_count);
    for (size_t i = 0; i < MIN(count, korean_count); i++) {
        ck_assert_str_eq(english[i].id, korean[i].id);
        ck_assert_msg(english[i].used && (*korean[i].text || !*english[i].text), "%s",
                      english[i].id);
    }
    ck_assert_uint_eq(count, korean_count);
    const DataTable *monsters =
        &fixture_content()->games[game_find("rogue")].tables[ROGUE_FILE_MONSTERS];
    for (size_t i = 0; i < monsters->count; i++)
        ck_assert_ptr_nonnull(
            catalog_find(&languages_find(languages, "en")->table,
                         FORMAT("monster.%s", ((const MonsterKind *)monsters->rows)[i].name)));
}
