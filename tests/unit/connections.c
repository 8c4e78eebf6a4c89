// Turns at the loop, and the web port's layers, under a clock of the test's own.
#include "server/net/connection/scheduler.h"
#include "tests/support/frames.h"
#include "tests/support/wire.h"

#define PING "{\"op\":\"ping\"}"

static void send_text(Wire *wire, const char *text)
{
    wire_send(wire, text, strlen(text));
}

static void send_frame(Wire *wire, uint8_t kind, const char *payload)
{
    frames_add(&wire->unsent, kind, payload, strlen(payload));
}

static const char *take_messages(Wire *wire)
{
    Buffer lines = {0};
    wires_settle(wire->wires);
    frames_take(&wire->received, &lines);
    return test_keep(buffer_string(&lines));
}

static Wire *open_websocket(void)
{
    Wire *wire = wire_open(wires_create(sim_create()), PORT_WEB, "203.0.113.1");
    send_text(wire, FRAMES_UPGRADE "\r\n");
    wires_settle(wire->wires);
    const char *head = buffer_string(&wire->received);
    buffer_splice(&wire->received, 0, (size_t)(strstr(head, "\r\n\r\n") + 4 - head), NULL, 0);
    ASSERT_HAS(take_messages(wire), "hello");
    return wire;
}

TEST(a_websocket_that_sends_requests_but_no_pongs_stays)
{
    Wire *wire = open_websocket();
    for (int minutes = 0; minutes < 30; minutes++) {
        sim_pass(wire->wires->sim, 60000);
        send_frame(wire, FRAMES_WHOLE_TEXT, PING);
        ck_assert_str_eq(take_messages(wire), "{\"ok\":true}\n");
    }
}

TEST(the_handshake_and_messages_give_the_same_however_they_are_cut)
{
    Wires *wires = wires_create(sim_create());
    Buffer input = {0};
    buffer_append_string(&input,
                         "PROXY TCP4 203.0.113.1 127.0.0.1 1 2\r\nGET /icon.svg HTTP/1.1\r\n"
                         "Content-Length: 2\r\n\r\nhi" FRAMES_UPGRADE "\r\n");
    frames_add(&input, FRAMES_TEXT_START, "{\"op\":", 6);
    frames_add(&input, FRAMES_END, "\"quit\"}", 7);
    wires->ports.behind_proxy[PORT_WEB] = true;
    Wire *whole = NULL;
    for (size_t cut = 0; cut < input.length; cut++) {
        Wire *wire = wire_open(wires, PORT_WEB, "127.0.0.1");
        wire_send(wire, input.data, cut);
        wires_settle(wires);
        wire_send(wire, input.data + cut, input.length - cut);
        wires_settle(wires);
        whole = whole ? whole : wire;
        REQUIRE(wire->finished && wire->received.length == whole->received.length &&
                memcmp(wire->received.data, whole->received.data, wire->received.length) == 0);
        connection_close(&wire->connection);
    }
    ck_assert(whole &&
              memmem(whole->received.data, whole->received.length, "{\"ok\":true}\x88", 12));
    buffer_fini(&input);
}

TEST(requests_before_a_close_are_answered_but_half_a_message_is_not)
{
    Wire *wire = open_websocket();
    send_frame(wire, FRAMES_WHOLE_TEXT, "{\"op\":\"top\"}");
    send_frame(wire, FRAMES_TEXT_START, PING);
    send_frame(wire, FRAMES_CLOSE, "\x0f\xa1");
    const char *last = take_messages(wire);
    ck_assert_int_eq(test_count(last, "{\"ok\":"), 1);
    ASSERT_HAS(last, "}\nclose 4001\n");
}

TEST(a_message_that_is_not_utf8_closes_with_its_code)
{
    Wire *wire = open_websocket();
    send_frame(wire, FRAMES_WHOLE_TEXT, "\xff");
    ck_assert_str_eq(take_messages(wire), "close 1007\n");
}

TEST_EACH(what_answers_without_a_session_waits_for_a_client_that_does_not_read, 2)
{
    Wire *wire = round ? open_websocket() : wire_open(wires_create(sim_create()), PORT_WEB, "::1");
    int count = round ? 20000 : 100;
    wire->deaf = true;
    for (int i = 0; i < count; i++) {
        if (round)
            send_frame(wire, FRAMES_PING, "a payload that comes back in the pong, and takes room");
        else
            send_text(wire, "GET /words/ko.json HTTP/1.1\r\n\r\n");
    }
    wires_settle(wire->wires);
    ck_assert_uint_lt(wire->queued, 300 << 10);
    wire_listen(wire);
    wires_settle(wire->wires);
    ck_assert_int_eq(round ? test_count(take_messages(wire), "pong a payload")
                           : test_count(buffer_string(&wire->received), " 200 OK"),
                     count);
}

static int count_replies(Wire *wire)
{
    return test_count(buffer_string(&wire->received), "{\"ok\":");
}

TEST(a_modest_client_is_answered_in_the_next_pass_and_addresses_share_the_rest)
{
    Wires *wires = wires_create(sim_create());
    wires->sim->ns_a_look = 100000;
    Wire *many[100], *one = wire_open(wires, PORT_JSON, "203.0.113.2");
    for (size_t i = 0; i < COUNT_OF(many); i++)
        many[i] = wire_open(wires, PORT_JSON, "203.0.113.1");
    Wire *modest = wire_open(wires, PORT_JSON, "127.0.0.1");
    for (int line = 0; line < 20000; line++) {
        send_text(one, PING "\n");
        for (size_t i = 0; line < 2000 && i < COUNT_OF(many); i++)
            send_text(many[i], PING "\n");
    }
    for (int pass = 1; pass <= 400; pass++) {
        if (pass % 40 == 20)
            send_text(modest, PING "\n");
        wires_pass(wires);
        REQUIRE(pass % 40 != 21 || count_replies(modest) == pass / 40 + 1);
    }
    int of_many = 0;
    for (size_t i = 0; i < COUNT_OF(many); i++)
        of_many += count_replies(many[i]);
    ck_assert_int_gt(of_many, 0);
    ck_assert_int_gt(count_replies(one), of_many / 4);
}

// It takes a little of its output, again and again. Returns how long it has stayed, in ms.
static int read_slowly(Wire *wire)
{
    int stayed = 0;
    for (; !wire->closed && stayed < 60000; stayed += 400) {
        wires_settle(wire->wires);
        sim_pass(wire->wires->sim, 400);
        wire_listen(wire);
        wire->deaf = true;
    }
    return stayed;
}

TEST(reading_slowly_does_not_keep_one_too_many_connected)
{
    Wires *wires = wires_create(sim_create());
    wires->sim->app.runtime.limits.address_connections = 1;
    Wire *first = wire_open(wires, PORT_WEB, "203.0.113.1");
    Wire *second = wire_open(wires, PORT_WEB, "203.0.113.1");
    second->deaf = true;
    for (int i = 0; i < 1000; i++)
        send_text(second, "GET /icon.svg HTTP/1.1\r\n\r\n");
    ck_assert_int_le(read_slowly(second), 11000);
    ck_assert(first->closed);
}

TEST(reading_slowly_does_not_keep_the_server_from_stopping)
{
    Wire *wire = wire_open(wires_create(sim_create()), PORT_JSON, "::1");
    send_text(
        wire,
        "{\"op\":\"new\",\"game\":\"baseball\",\"options\":{\"digits\":5},\"seed\":\"long\"}\n");
    for (int i = 0; i < 4999; i++)
        send_text(wire, "{\"op\":\"move\",\"move\":\"12345\"}\n");
    wires_settle(wire->wires);
    wire->deaf = true;
    send_text(wire, "{\"op\":\"look\"}\n");
    wires_settle(wire->wires);
    app_stop(&wire->wires->sim->app);
    scheduler_stop(&wire->wires->connections);
    ck_assert_int_le(read_slowly(wire), 1200);
}
