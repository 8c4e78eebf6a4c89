#include "server/session/sanctions.h"

#include <stdio.h>

#include "server/session/send.h"
#include "server/store/internal.h"

const Message push_banned = {DISMISSAL("banned", "push.banned")};
const Message refusal_banned = {REFUSAL("banned", "error.banned")};
const Message refusal_muted = {REFUSAL("muted", "error.muted")};

typedef struct {
    const char *kind, *subject;
} Wanted;

static int compare_wanted(const void *wanted, const void *sanction)
{
    const Wanted *left = wanted;
    const Sanction *right = sanction;
    int order = strcmp(left->subject, right->subject);
    return order ? order : strcmp(left->kind, right->kind);
}

static int in_order(const void *a, const void *b)
{
    const Sanction *left = a;
    return compare_wanted(&(Wanted){left->kind, left->subject}, b);
}

StoreStatus sanctions_read(Store *store, int64_t now, Buffer *sanctions)
{
    StoreStatus status = store_read_sanctions(store, now, sanctions);
    if (sanctions->length)
        qsort(sanctions->data, BUFFER_COUNT(sanctions, Sanction), sizeof(Sanction), in_order);
    return status;
}

static void enforce_on(Subscription *subscription, Broadcast *nothing)
{
    (void)nothing;
    sanctions_enforce(CONTAINER_OF(subscription, Session, subscription));
}

void sanctions_install(Sessions *sessions, Buffer *sanctions)
{
    buffer_fini(&sessions->sanctions);
    sessions->sanctions = *sanctions;
    *sanctions = (Buffer){0};
    channel_publish(sessions, &sessions->everybody, enforce_on, (Value){0}, 0);
}

const Sanction *sanctions_find(const Sessions *sessions, const char *kind, const char *subject)
{
    const Buffer *all = &sessions->sanctions;
    const Sanction *found =
        all->length ? bsearch(&(Wanted){kind, subject}, all->data, BUFFER_COUNT(all, Sanction),
                              sizeof *found, compare_wanted)
                    : NULL;
    return found && (!found->ends_at || found->ends_at > runtime_time(sessions->runtime)) ? found
                                                                                          : NULL;
}

void sanctions_name_subject(const Session *session, Sanction *sanction)
{
    const Player *player = session->player;
    if (player->registration)
        SET_STRING(sanction->subject, player->registration->key);
    else if (session->peer.address)
        SET_STRING(sanction->subject, session->peer.address->subject);
    else // with the epoch, since a later run has other guests of that name
        snprintf(sanction->subject, sizeof sanction->subject, "%s@%lld",
                 player_shown_name(player).text, (long long)player_epoch(player));
}

const Sanction *sanctions_against(const Session *session, const char *kind)
{
    if (!session->sessions->sanctions.length || !session->player)
        return NULL;
    Sanction own;
    sanctions_name_subject(session, &own);
    const Sanction *found = sanctions_find(session->sessions, kind, own.subject);
    return found || !session->peer.address
               ? found
               : sanctions_find(session->sessions, kind, session->peer.address->subject);
}

void sanctions_enforce(Session *session)
{
    const Sanction *ban = sanctions_against(session, SANCTION_BAN);
    if (ban)
        session_dismiss_with(session, &push_banned,
                             &(Dismissal){.reason = ban->reason, .ends_at = ban->ends_at});
}

bool sanctions_allow(const Sessions *sessions, const Sanction *sanction, Refusal *refusal)
{
    if (!sanction)
        return true;
    bool is_ban = strcmp(sanction->kind, SANCTION_BAN) == 0;
    refusal_set(refusal, is_ban ? &refusal_banned : &refusal_muted, sanction->reason);
    if (sanction->ends_at)
        refusal->retry_after_ms =
            (int32_t)MIN((sanction->ends_at - runtime_time(sessions->runtime)) * 1000, INT32_MAX);
    return false;
}
