#include "server/codecs/line_codec.h"

#include <stdlib.h>

#include "server/commands/account/account.h"

static void run_frame(Session *session, const Frame *frame)
{
    session_begin_request(session);
    session->runtime->meter.requests += frame->type == FRAME_LINE;
    if (frame->type == FRAME_END)
        command_quit.run(session, NULL);
    else if (frame->type == FRAME_TOO_LONG)
        session_refuse(session,
                       &(Refusal){.kind = &refusal_line_too_long, .max = FRAMER_LONGEST_LINE});
    else
        ((LineCodec *)session->codec)->run(session, frame);
    session_end_request(session);
}

bool line_codec_read(Session *session, const char **at, const char *end)
{
    Framer *framer = &((LineCodec *)session->codec)->framer;
    framer->charset = session->screen.charset;
    Frame frame = framer_next(framer, at, end, &session->output.bytes);
    if (frame.type != FRAME_NONE)
        run_frame(session, &frame);
    return frame.type == FRAME_LINE;
}

void line_codec_end_turn(Session *session)
{
    Framer *framer = &((LineCodec *)session->codec)->framer;
    framer_rest(framer);
    session->codec->mid_request = framer_is_mid_line(framer);
    session->codec->memory = (uint32_t)framer->line.capacity;
}

void line_codec_end_input(Session *session)
{
    Frame frame = framer_finish(&((LineCodec *)session->codec)->framer);
    if (frame.type == FRAME_NONE && session->codec->kind->interactive)
        frame.type = FRAME_END;
    if (frame.type == FRAME_NONE)
        session_close(session);
    else
        run_frame(session, &frame);
}

void line_codec_destroy(Session *session)
{
    framer_fini(&((LineCodec *)session->codec)->framer);
    free(session->codec);
}
