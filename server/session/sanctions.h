// Bans and mutes. The store holds them, and the sessions have a sorted copy of all that are in
// force.
#pragma once

#include "server/session/session.h"

#define SANCTION_BAN "ban"
#define SANCTION_MUTE "mute"

extern const Message push_banned, refusal_banned, refusal_muted;

// On the store's thread: appends them in order, for sanctions_install().
StoreStatus sanctions_read(Store *store, int64_t now, Buffer *sanctions);
// Takes the Buffer's contents, and dismisses whoever is banned now.
void sanctions_install(Sessions *sessions, Buffer *sanctions);
const Sanction *sanctions_find(const Sessions *sessions, const char *kind, const char *subject);
// What a sanction on this session's player is filed under. A remote guest is its address.
void sanctions_name_subject(const Session *session, Sanction *sanction);
// One on the session's player or address.
const Sanction *sanctions_against(const Session *session, const char *kind);
// Dismisses the session if it is banned.
void sanctions_enforce(Session *session);
// Fills the refusal and returns false, unless `sanction` is NULL.
bool sanctions_allow(const Sessions *sessions, const Sanction *sanction, Refusal *refusal);
