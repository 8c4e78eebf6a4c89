// Who gets in, and how often one may guess a password or a room's code, or sign up.
#pragma once

#include "common/address.h"
#include "server/session/session.h"

// Counts a connection against its address, unless that is this machine. `encrypted` is about the
// client's own link. Whatever follows, the peer needs peer_close().
Peer peer_open(Runtime *runtime, const Address *address, bool encrypted);
Peer peer_open_local(Runtime *runtime);
void peer_close(Peer *peer);
// Dismisses a session that is banned, or one too many for its address.
bool abuse_admit(Session *session);
// Whether a new session of this peer's would be dismissed.
bool abuse_would_refuse(const Sessions *sessions, const Peer *peer);

// A guess is counted before it is checked, so that many at once gain nothing, and given back if it
// was right. `account` is the name's key, or NULL if there is no such account.
bool abuse_take_guess(Session *session, const char *account, Refusal *refusal);
void abuse_give_back_guess(Session *session, const char *account);
// One that was wrong on another node. `address` is NULL for that node's own machine.
void abuse_count_far_guess(Runtime *runtime, const char *account, const char *address);
// What to add to the rank of its password's hash. It goes first at an address where the account has
// lately been proven, and last where both have seen wrong guesses.
int abuse_suspicion(Session *session, const char *account);
void abuse_note_proof(Session *session, const char *account);
// A room's code is counted in the same way, and given back if there is such a room.
bool abuse_take_room_code(Session *session, Refusal *refusal);
void abuse_give_back_room_code(Session *session);
bool abuse_permits_signup(const Session *session, Refusal *refusal);
bool abuse_take_signup(Session *session, Refusal *refusal);
