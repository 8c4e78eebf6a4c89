// What the codecs that read a request a line have in common.
#pragma once

#include "protocol/framer.h"
#include "server/session/session.h"

// The first member of the codec's own struct.
typedef struct {
    Codec codec;
    Framer framer;
    // Gets each frame but FRAME_END and FRAME_TOO_LONG, and may give the session another codec.
    void (*run)(Session *session, const Frame *frame);
} LineCodec;

// Hooks of a CodecKind.
bool line_codec_read(Session *session, const char **at, const char *end);
void line_codec_end_turn(Session *session);
void line_codec_end_input(Session *session);
void line_codec_destroy(Session *session);

// It takes the framer over.
LineCodec *json_codec_create(Framer framer);
