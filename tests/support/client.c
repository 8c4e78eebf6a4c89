#include "tests/support/client.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/games/baseball/baseball.h"
#include "tests/support/frames.h"

enum { TIMEOUT_SECONDS = 20, READ_SIZE = 64 << 10 };

void client_close(Client *client)
{
    if (client->socket >= 0)
        close(client->socket);
    client->socket = -1;
}

static void client_fini(void *argument)
{
    Client *client = argument;
    client_close(client);
    buffer_fini(&client->frames);
    buffer_fini(&client->unread);
    buffer_fini(&client->pushes);
}

static Client *client_on(int socket)
{
    Client *client = test_keep(memory_zeroed(sizeof *client));
    client->socket = socket;
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){TIMEOUT_SECONDS, 0},
               sizeof(struct timeval));
    test_defer(client_fini, client);
    return client;
}

static struct addrinfo *resolve(const char *host, int port)
{
    struct addrinfo *address;
    REQUIRE(getaddrinfo(host, FORMAT("%d", port), &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                        &address) == 0);
    test_defer((void (*)(void *))freeaddrinfo, address);
    return address;
}

Client *client_try_connect(const char *host, int port, const char *source)
{
    const struct addrinfo *address = resolve(host, port), *own = source ? resolve(source, 0) : NULL;
    Client *client = client_on(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    REQUIRE(!own || bind(client->socket, own->ai_addr, own->ai_addrlen) == 0);
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(client->socket, address->ai_addr, address->ai_addrlen) == 0)
        return client;
    client_close(client);
    return NULL;
}

Client *client_connect(const Server *server, int port)
{
    Client *client = client_try_connect(server->host, port, NULL);
    REQUIRE(client);
    return client;
}

Client *client_through(const char *const *command)
{
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    process_serve(command, ends[1]);
    close(ends[1]);
    return client_on(ends[0]);
}

Client *client_connect_tls(const char *host, int port, const char *trusted)
{
    return client_through(ARGS("openssl", "s_client", "-quiet", "-verify_return_error", "-CAfile",
                               trusted, "-connect", FORMAT("%s:%d", host, port)));
}

void client_send_bytes(Client *client, const void *bytes, size_t length)
{
    REQUIRE(send(client->socket, bytes, length, MSG_NOSIGNAL) == (ssize_t)length);
}

void client_send(Client *client, const char *text)
{
    Buffer frames = {0};
    for (size_t size; client->websocket && *text; text += size + 1)
        frames_add(&frames, FRAMES_WHOLE_TEXT, text, size = strcspn(text, "\n"));
    buffer_append_string(&frames, text);
    client_send_bytes(client, frames.data, frames.length);
    buffer_fini(&frames);
}

static ssize_t read_more(Client *client)
{
    Buffer *unread = &client->unread;
    Buffer *in = client->websocket ? &client->frames : unread;
    size_t most = client->bytewise ? 1 : READ_SIZE;
    ssize_t length = TEMP_FAILURE_RETRY(recv(client->socket, buffer_reserve(in, most), most, 0));
    in->length += (size_t)MAX(length, 0);
    if (client->websocket)
        frames_take(in, unread);
    for (char *nul; (nul = memchr(buffer_string(unread), '\0', unread->length));)
        buffer_splice(unread, (size_t)(nul - unread->data), 1, "␀", strlen("␀"));
    return length;
}

static const char *take(Client *client, size_t length)
{
    const char *text = FORMAT("%.*s", (int)length, buffer_string(&client->unread));
    buffer_splice(&client->unread, 0, length, NULL, 0);
    return text;
}

const char *client_try_until(Client *client, const char *mark)
{
    const char *found;
    while (!(found = strstr(buffer_string(&client->unread), mark)))
        if (read_more(client) <= 0)
            return NULL;
    return take(client, (size_t)(found - client->unread.data) + strlen(mark));
}

const char *client_until(Client *client, const char *mark)
{
    const char *text = client_try_until(client, mark);
    if (!text)
        test_fail(__FILE__, __LINE__, FORMAT("\"%s\" never came after:", mark),
                  buffer_string(&client->unread));
    return text;
}

const char *client_exactly(Client *client, size_t length)
{
    while (client->unread.length < length)
        REQUIRE(read_more(client) > 0);
    return take(client, length);
}

const char *client_rest(Client *client)
{
    ssize_t length;
    while ((length = read_more(client)) > 0)
        continue;
    if (length < 0)
        test_fail(__FILE__, __LINE__, "no orderly close after:", buffer_string(&client->unread));
    client_close(client);
    return take(client, client->unread.length);
}

const char *client_script(const Server *server, const char *input)
{
    Client *client = client_connect(server, server->port);
    client_send(client, input);
    shutdown(client->socket, SHUT_WR);
    return client_rest(client);
}

Client *bot_connect(const Server *server)
{
    Client *bot = client_connect(server, server->json_port ? server->json_port : server->port);
    if (!server->json_port)
        bot_send(bot, "{'op':'ping'}");
    client_until(bot, "{\"ev\":\"hello\"");
    client_until(bot, "\n");
    if (!server->json_port)
        bot_reply(bot);
    return bot;
}

Client *bot_send(Client *bot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *request;
    REQUIRE(vasprintf(&request, format, arguments) >= 0);
    va_end(arguments);
    client_send(bot, FORMAT("%s\n", json_quotes(test_keep(request))));
    bot->request = request;
    return bot;
}

const cJSON *bot_reply(Client *bot)
{
    for (;;) {
        const cJSON *line = json_traffic(json_parse(client_until(bot, "\n")));
        if (json_at(line, "ok")) {
            if (bot->request && json_bool(line, "ok"))
                json_traffic(json_parse(bot->request));
            bot->request = NULL;
            return line;
        }
        *BUFFER_PUSH(&bot->pushes, const cJSON *) = line;
    }
}

const cJSON *bot_push(Client *bot, const char *name)
{
    for (;;) {
        const cJSON *line = bot->pushes.length ? *BUFFER_ITEMS(&bot->pushes, const cJSON *)
                                               : json_traffic(json_parse(client_until(bot, "\n")));
        buffer_splice(&bot->pushes, 0, MIN(bot->pushes.length, sizeof(cJSON *)), NULL, 0);
        if (strcmp(json_text(line, "ev"), name) == 0)
            return line;
    }
}

const cJSON *bot_accepted(const cJSON *reply)
{
    if (!json_bool(reply, "ok"))
        test_fail(__FILE__, __LINE__, "refused:", json_print(reply));
    return reply;
}

const char *bot_unique_name(void)
{
    return FORMAT("t%08x%04x", randombytes_random(), randombytes_uniform(1 << 16));
}

static Client *enter(const Server *server, const char *op, const char *name)
{
    Client *bot = bot_connect(server);
    OK(bot, "{'op':'%s','name':'%s','password':'" PASSWORD "'}", op, name);
    return bot;
}

Client *bot_register(const Server *server, const char *name)
{
    return enter(server, "register", name);
}

Client *bot_login(const Server *server, const char *name)
{
    return enter(server, "login", name);
}

static bool fits_history(const char *secret, const cJSON *history)
{
    const cJSON *event;
    cJSON_ArrayForEach (event, history) {
        if (!json_at(event, "strikes"))
            continue;
        Judged judged = baseball_judge(secret, json_text(event, "guess"));
        if (judged.strikes != json_int(event, "strikes") ||
            judged.balls != json_int(event, "balls"))
            return false;
    }
    return true;
}

static const char *choose_number(const cJSON *history)
{
    for (int n = 123;; n++) {
        char text[12];
        snprintf(text, sizeof text, "%d", n);
        REQUIRE(n <= 987);
        if (!strchr(text, '0') && text[0] != text[1] && text[1] != text[2] && text[0] != text[2] &&
            fits_history(text, history))
            return FORMAT("%s", text);
    }
}

const char *bot_choose(const cJSON *view, const cJSON *history)
{
    const char *game = json_text(view, "game");
    if (strcmp(game, "baseball") == 0)
        return choose_number(history);
    if (strcmp(game, "hangman") == 0) {
        const char *legal = json_print(json_at(view, "legal")),
                   *letter = "EIATRNOSLCUPDMHGYBFVWKXZQJ";
        while (!strchr(legal, *letter))
            letter++;
        return FORMAT("%c", *letter);
    }
    if (strcmp(json_text(view, "phase"), "camp") == 0)
        return json_text(view, "legal.-1");
    return json_int(view, "player.hp") * 2 < json_int(view, "player.max_hp") ? "heal" : "attack";
}

const cJSON *bot_finish(Client *bot, const cJSON *reply)
{
    while (strcmp(json_text(reply, "view.status"), "playing") == 0) {
        bool needs_history = json_at(reply, "view.tries");
        const cJSON *history = needs_history ? json_at(OK(bot, "{'op':'look'}"), "history") : NULL;
        reply = OK(bot, "{'op':'move','move':'%s'}", bot_choose(json_at(reply, "view"), history));
    }
    return reply;
}

const char *without_colors(const char *text)
{
    char *plain = FORMAT("%s", text), *kept = plain;
    for (; *text; text++) {
        size_t length =
            text[0] == '\x1b' && text[1] == '[' ? 2 + strspn(text + 2, "0123456789") : 0;
        if (length && text[length] == 'm')
            text += length;
        else
            *kept++ = *text;
    }
    *kept = '\0';
    return plain;
}

Client *person_connect(const Server *server)
{
    Client *person = client_connect(server, server->port);
    client_send(person, "\r\n"); // spares the wait for silence
    client_until(person, PROMPT);
    client_until(person, PROMPT);
    return person;
}

const char *person_type(Client *person, const char *line)
{
    client_send(person, FORMAT("%s\r\n", line));
    return without_colors(client_until(person, PROMPT));
}
