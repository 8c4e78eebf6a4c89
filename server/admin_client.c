#include "server/admin_client.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "common/unicode.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "server/commands/admin/admin.h"
#include "server/net/local_socket.h"

// Of one command, or of all.
static int print_usage(const Command *only)
{
    for (const Command *const *command = admin_commands; *command; command++) {
        Buffer usage = {0};
        bind_usage(&(*command)->request, &usage);
        if (!only || *command == only)
            fprintf(stderr, "usage: oraksil admin %s\n", buffer_string(&usage));
        buffer_fini(&usage);
    }
    return EXIT_USAGE;
}

static bool write_request(const Command *command, char **words, int count, Buffer *line)
{
    Buffer typed = {0};
    for (int i = 0; i < count; i++) {
        buffer_append_string(&typed, i ? " " : "");
        unicode_append_inert(&typed, words[i]);
    }
    Request request;
    Refusal refusal;
    bool bound =
        bind_words(&command->request, &request, buffer_string(&typed), (char[2]){0}, &refusal);
    if (bound) {
        buffer_printf(line, "{\"op\":\"%s\",\"with_text\":true", command->request.name);
        json_write_fields(line, &command->request, &request, JSON_FOR_WIRE);
        buffer_append_string(line, "}\n");
    } else if (refusal.max) {
        fprintf(stderr, "oraksil: the %s must be from %lld to %lld%s\n", refusal.field,
                (long long)refusal.min, (long long)refusal.max,
                refusal.kind == &refusal_bad_length ? " characters" : "");
    }
    buffer_fini(&typed);
    return bound;
}

static int print_reply(const char *line)
{
    const cJSON *reply = line ? json_read(line, strlen(line)) : NULL;
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(reply, "text"));
    const char *error =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(reply, "error"), "message"));
    if (text)
        fputs(text, stdout);
    else
        fprintf(stderr, "oraksil: %s\n", error ? error : "the server did not answer");
    json_read_release();
    return text ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int exchange(const char *socket_path, const Buffer *request)
{
    int descriptor = local_socket_connect(socket_path);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (!stream) {
        fprintf(stderr,
                "oraksil: no server answers at %s (%s); give its --store or --admin-socket\n",
                socket_path, strerror(errno));
        return EXIT_FAILURE;
    }
    char *line = NULL;
    bool answered = send(descriptor, request->data, request->length, MSG_NOSIGNAL) > 0 &&
                    getline(&line, &(size_t){0}, stream) > 0;
    int status = print_reply(answered ? line : NULL);
    free(line);
    fclose(stream);
    return status;
}

int admin_client_run(const char *socket_path, char **words, int count)
{
    const Command *command = count ? command_find_in(admin_commands, words[0]) : NULL;
    Buffer request = {0};
    int status = command && write_request(command, words + 1, count - 1, &request)
                     ? exchange(socket_path, &request)
                     : print_usage(command);
    buffer_fini(&request);
    return status;
}
