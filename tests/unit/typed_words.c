// Whatever a screen offers is accepted, and what it says is so.
#include "server/app/registry.h"
#include "server/games/rogue/rogue.h"
#include "tests/support/sim_play.h"

TEST(a_name_is_shown_as_typed_and_compared_in_its_normal_form)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_from(sim, AUDIENCE_SCRIPT, "203.0.113.1", false),
              *bob = sim_connect_from(sim, AUDIENCE_SCRIPT, "203.0.113.2", false);
    const char *welcome = sim_type(ann, "register ㅋㅋㅠㅠ");
    ASSERT_HAS(welcome, "Welcome, ㅋㅋㅠㅠ!");
    ASSERT_HAS(sim_type(bob, "register ᄏ큐ᅲ"), "is taken");
    ASSERT_HAS(sim_type(bob, "register ａｄｍｉｎ"), "is taken");
    ASSERT_HAS(sim_type(bob, "stats ㅋㅋㅠㅠ"), "of ㅋㅋㅠㅠ");
    ASSERT_HAS(sim_type(bob, strstr(welcome, "login ")), "Welcome back, ㅋㅋㅠㅠ!");
}

TEST(the_last_blow_is_told_whole_and_counted_as_the_hp_that_it_took)
{
    SimClient *ann = sim_connect(sim_create(), AUDIENCE_JSON);
    const cJSON *odds = json_at(sim_ask(ann, "{'op':'new','game':'rogue'}"), "view.odds.0");
    ((Rogue *)sim_match(ann)->state)->monster.hp = 1;
    const cJSON *reply = sim_ask(ann, "{'op':'move','move':'attack','with_text':true}");
    long said = strtol(json_text(reply, "text") + strlen("You hit for "), NULL, 10);
    ck_assert(said >= json_int(odds, "least") && said <= json_int(odds, "most") && said > 1);
    ASSERT_JSON(reply, "events.0.amount", "1");
}

TEST(json_takes_the_numbers_and_names_that_its_text_offers)
{
    SimClient *ann = sim_connect(sim_create(), AUDIENCE_JSON);
    ASSERT_JSON(sim_ask(ann, "{'op':'new','game':'3','seed':'a'}"), "view.game", "'rogue'");
    ASSERT_JSON(MOVE(ann, "3"), "events.0.action", "'heal'");
    ASSERT_JSON(MOVE(ann, "공격"), "events.0.action", "'attack'");
    ASSERT_REFUSED(MOVE(ann, "5"), "illegal_move");
    ASSERT_JSON(sim_ask(ann, "{'op':'rules','game':'숫자 야구'}"), "game", "'baseball'");
}

static const struct {
    const char *typed, *shown;
} lines[] = {
    {"new rogue\nnew rogue\nmove attack", "You hit for"},
    {"hangman\nmove solve qqqq", "It is not QQQQ"},
    {"new rogue\n1 attack", "You hit for"},
    {"new rogue\n1 공격", "You hit for"},
    {"야구 자릿수=4 시드=쉬움", "4 different digits"},
    {"만들기 행맨 방식=경주 난이도=어려움", "Hangman, race"},
    {"top baseball pages=2", "Unknown field or option: pages=2"},
    {"queue baseball\nbot\nhangman\nresign\n123", "Your secret: 123"},
    {"help 방", "Modes:"},
    {"도움말 기록", "replay [MATCH]"},
    {"help 방 만들기", "open a room"},
    {"방 만들기 단어 맞히기 경주 비공개", "Hangman, race, private"},
    {"상대 찾기 숫자 야구\n봇 어려움", "bot:hard1"},
    {"로그라이크 무한", "Wave 1 ─"},
    {"야구 4 0 포함", "4 different digits from 0"},
    {"언어 한국어", "한국어"},
    {"채팅 끄기", "no longer hear"},
    {"challenge 쉬움 야구", "called 쉬움"},
    {"create rogue\nhangman\nleave", "You have left the room."},
    {"hangman\nleave", "lobby puts a match of your own aside"},
};

TEST_EACH(a_typed_line_is_understood, COUNT_OF(lines))
{
    const char *screen = sim_type(sim_connect(sim_create(), AUDIENCE_SCRIPT), lines[round].typed);
    ASSERT_HAS(screen, lines[round].shown);
    ASSERT_LACKS(screen, "back in the lobby");
}

static void assert_korean_name(const char *prefix, const char *word)
{
    const Language *korean = languages_find(&fixture_content()->languages, "ko");
    const CatalogRow *row = catalog_find(&korean->table, FORMAT("alias.%s%s", prefix, word));
    ck_assert_msg(row && *row->text, "%s has no Korean name", word);
}

static void assert_korean_values(const Message *message)
{
    FIELD_EACH (message, field) {
        if (field->type == FIELD_BOOL && field->optional)
            assert_korean_name("value.", field->name);
        for (const char *const *name = field->names; name && *name; name++)
            assert_korean_name("value.", *name);
    }
}

TEST(every_command_and_option_has_a_korean_name)
{
    for (const Command *const *command = registry_commands; *command; command++) {
        if ((*command)->topic != TOPIC_NONE)
            assert_korean_name("", (*command)->request.name);
        if ((*command)->topic != TOPIC_NONE && (*command)->topic != TOPIC_SCREEN)
            assert_korean_values(&(*command)->request);
    }
    for (size_t game = 0; game < game_count; game++)
        assert_korean_values(games[game]->options);
    for (Mode mode = MODE_RACE; mode_names[mode]; mode++)
        assert_korean_name("value.", mode_names[mode]);
}

static const struct {
    const char *sent, *ending;
} marks[] = {
    {"\xff\xfd\x19", " \xff\xef"},      // DO EOR
    {"\xff\xfe\x03", " \xff\xf9"},      // DONT SGA
    {"\xff\xfd\x19\xff\xfe\x19", "m "}, // and DONT EOR again
    {"", "m "},
};

TEST_EACH(a_prompt_is_marked_for_a_client_that_asks, COUNT_OF(marks))
{
    SimClient *mud = sim_connect(sim_create(), AUDIENCE_PERSON);
    const char *screen = sim_type(mud, FORMAT("%sping", marks[round].sent));
    ck_assert_str_eq(screen + strlen(screen) - strlen(marks[round].ending), marks[round].ending);
    ck_assert_int_eq(test_count(screen, "\xff\xfb\x19"), round % 2 == 0); // WILL EOR
}
