#include "tests/support/json.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"

TEST(what_cjson_alone_would_accept_is_refused)
{
    static const char *const broken[] = {"{} x",
                                         "{}{}",
                                         "[01]",
                                         "[-01]",
                                         "[1.]",
                                         "[2.e3]",
                                         "[-.5]",
                                         "[1e]",
                                         "[+1]",
                                         "[1.2.3]",
                                         "[-]",
                                         "[\"a\tb\"]",
                                         "[\"123\\u0000x\"]",
                                         "[\"123\\uZZZZ\"]",
                                         "[\"\\u12\"]",
                                         "[\"\\x\"]",
                                         "[\"\xff\"]",
                                         "[\"\xed\xa0\x80\"]",
                                         "[\"\xc0\xaf\"]",
                                         "[\"\\ud800\"]",
                                         "\xef\xbb\xbf{}",
                                         "[\f]",
                                         "[1,]",
                                         "\"",
                                         "[\"\\",
                                         ""};
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        ck_assert_msg(!json_read(broken[i], strlen(broken[i])), "accepted %s", broken[i]);
    ck_assert_ptr_null(json_read("{}\0", 3));
}

TEST(valid_json_is_read)
{
    const char *text =
        " {\"a\":[0,-0,1.50,2e3,1E-2,true,null,\"\\\\\",\"한\\ud83d\\ude00\\\"\"]}\t\r";
    ck_assert_str_eq(json_text(json_read(text, strlen(text)), "a.-1"), "한😀\"");
}

TEST(a_tree_larger_than_the_arena_is_whole)
{
    Buffer text = {0};
    for (int i = 0; i < 2000; i++)
        buffer_printf(&text, "%c%d", i ? ',' : '[', i);
    buffer_append_char(&text, ']');
    ck_assert_int_eq(json_int(json_read(text.data, text.length), "1999"), 1999);
    json_read_release();
    buffer_fini(&text);
}

TEST(every_character_survives_writing)
{
    char text[128] = "";
    for (int i = 1; i < 128; i++)
        text[i - 1] = (char)i;
    Buffer out = {0};
    json_write_string(&out, text);
    ck_assert_str_eq(json_text(json_read(out.data, out.length), ""), text);
    buffer_fini(&out);
}
