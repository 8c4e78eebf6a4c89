#include "server/core/broadcast.h"

#include "server/core/room.h"

typedef struct {
    Audience audience;
    Charset charset;
    Screen screen;
    Buffer bytes;
} Rendering;

static const Buffer *rendering_for(Broadcast *broadcast, Session *session)
{
    BUFFER_EACH (&broadcast->renderings, Rendering, made)
        if (made->audience == session->audience && made->charset == session->framer.charset &&
            screen_equals(&made->screen, &session->screen))
            return &made->bytes;
    Rendering *made = BUFFER_PUSH(&broadcast->renderings, Rendering);
    *made = (Rendering){session->audience, session->framer.charset, session->screen};
    session->codec->render_push(session, broadcast->value, &made->bytes);
    return &made->bytes;
}

void broadcast_send(Broadcast *broadcast, Session *session)
{
    session_push_rendered(session, rendering_for(broadcast, session),
                          ++broadcast->sent > ARCADE_CROWD_A_TURN);
}

void broadcast_to_members(Broadcast *broadcast, const List *members, const Session *except)
{
    LIST_EACH (members, Member, link, member) {
        Session *session = member_session(member);
        if (session && session != except)
            broadcast_send(broadcast, session);
    }
}

void broadcast_fini(Broadcast *broadcast)
{
    BUFFER_EACH (&broadcast->renderings, Rendering, made)
        buffer_fini(&made->bytes);
    buffer_fini(&broadcast->renderings);
}
