// JSON straight from the descriptions: cJSON would print each integer through floating point.
#pragma once

#include "protocol/events.h"

typedef enum { JSON_FOR_WIRE, JSON_FOR_STORE } JsonAudience;

void json_write_string(Buffer *out, const char *text);
void json_write_value(Buffer *out, const Field *field, const void *object, JsonAudience audience);
// For items written from `start` on, each after a comma: the first comma becomes the bracket.
void json_write_enclose(Buffer *out, size_t start, char open, char close);
// Each field as `,"name":value`, to follow what the caller has opened.
void json_write_fields(Buffer *out, const Message *message, const void *object,
                       JsonAudience audience);
void json_write_object(Buffer *out, const Message *message, const void *object,
                       JsonAudience audience);
// An object that starts with "ev".
void json_write_event(Buffer *out, const Message *message, const void *object,
                      JsonAudience audience);
void json_write_events(Buffer *out, Events events, JsonAudience audience);
