#include "server/session/broadcast.h"

#include "server/session/send.h"

enum { MOST_RENDERINGS = 16 }; // clients can make up a thousand formats

typedef struct {
    Format format;
    Buffer bytes;
} Rendering;

static const Buffer *rendering_for(Broadcast *broadcast, Session *session)
{
    Format format = session_format(session);
    BUFFER_EACH (&broadcast->renderings, Rendering, made)
        if (made->format.codec == format.codec &&
            screen_equals(&made->format.screen, &format.screen))
            return &made->bytes;
    if (BUFFER_COUNT(&broadcast->renderings, Rendering) == MOST_RENDERINGS)
        return NULL;
    Rendering *made = BUFFER_PUSH(&broadcast->renderings, Rendering);
    made->format = format;
    format.codec->render_push(&format, broadcast->value, &made->bytes);
    return &made->bytes;
}

// Chat must not fill a slow listener's output until that stops its input, or ends it.
static bool hears(const Session *session, int64_t speaker)
{
    return session->player->id != speaker && !player_find_ignored(session->player, speaker) &&
           output_waiting(&session->output) < SESSION_OUTPUT_PAUSE / 2;
}

void broadcast_send(Broadcast *broadcast, Session *session)
{
    if (!session || !session->player || (broadcast->speaker && !hears(session, broadcast->speaker)))
        return;
    const Buffer *bytes = rendering_for(broadcast, session);
    if (bytes)
        session_push_rendered(session, bytes);
    else
        session_push(session, broadcast->value.message, broadcast->value.object);
}

void broadcast_fini(Broadcast *broadcast)
{
    BUFFER_EACH (&broadcast->renderings, Rendering, made)
        buffer_fini(&made->bytes);
    buffer_fini(&broadcast->renderings);
}
