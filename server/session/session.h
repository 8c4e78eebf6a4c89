// One client's conversation: bytes go in, and bytes gather in its output. The host writes them, and
// frees the session once it is closing. send.h has what handlers answer with.
#pragma once

#include "server/players/place.h"
#include "server/session/channel.h"
#include "server/session/codec.h"
#include "server/session/output.h"

enum {
    // A turn at the loop ends with whichever comes first.
    SESSION_LINES_A_TURN = 64,
    SESSION_BYTES_A_TURN = 32 << 10,
    SESSION_NS_A_TURN = 250000,
    SESSION_OUTPUT_PAUSE = 256 << 10, // with this much unsent, no more input is read
};

// Who is at the other end.
typedef struct {
    AddressEntry *address; // NULL on this machine
    Quota *quota;
    bool secure;       // a password may cross this connection
    bool one_too_many; // for its address
    bool exempt;       // no limit or ban keeps it out
    bool is_operator;
    bool is_proxy; // for a player on another node
} Peer;

// The parts above this folder, through which a handler finds them. Only their owners see inside.
typedef struct {
    const struct Command *const *commands, *const *admin_commands; // each ends with NULL
    struct Cluster *cluster;
    struct Rpcs *rpcs;
    struct Rooms *rooms;
    struct Remote *remote;
    struct Queues *queues;
    struct HouseScores *house_scores;
} Services;

// All sessions. Set the first three, and leave the rest zeroed.
typedef struct Sessions {
    Runtime *runtime;
    Players *players;
    Services services;
    List all, internal; // of players; of operators and proxies
    List woken;         // with something for the host to do
    Channel everybody;  // `all`
    RateLimit lobby_chat;
    List busy_channels;
    List commit_waits;
    List awaiting_save, awaiting_hash; // Tasks
    Buffer sanctions;                  // Sanction
    uint64_t pushes;                   // ever
    uint64_t throttle_ms;              // that the present request has earned
    Buffer rendered, pushed;           // scratch
} Sessions;

struct Session {
    Sessions *sessions;
    Runtime *runtime;
    Link link, woken;
    Subscription subscription; // to everybody
    Peer peer;
    Player *player; // NULL once it has left
    Codec *codec;
    Screen screen;
    Output output;
    struct Task *task; // while one runs, input waits
    struct Throttle *throttle;
    struct {
        Deadline deadline;
        uint64_t since;
        bool mid_request;
    } idle;
    RateLimit chat;
    uint8_t chosen; // preferences that wait for an account
    bool closing, answering, hears_lobby;
    bool plays_only; // it came in by a ticket, or by the play key of an account with a password
    bool by_token;
};

// For the host. The session takes the codec and the player.
void session_init(Session *session, Sessions *sessions, Peer peer, Codec *codec, Player *player);
void session_greet(Session *session);
void session_fini(Session *session);
// Returns how many bytes it took: fewer than all when it stops accepting, or has had its turn.
size_t session_feed(Session *session, const char *bytes, size_t length, uint64_t began_ns);
// Lets go of the player, ahead of session_fini().
void session_leave(Session *session);
// Delivers a little of what channels hold, and calls `serve` for each session that is woken now.
// One that wakes again waits for the next call.
void sessions_serve_woken(Sessions *sessions, void (*serve)(Session *session));

// For a codec.
void session_begin_request(Session *session);
void session_end_request(Session *session);

// Lets go of the session's own player, and takes `player` from any other session.
void session_become(Session *session, Player *player);
// The player of that name, if it has a session here.
Player *sessions_find_player(const Sessions *sessions, const char *name);

static inline void session_wake(Session *session)
{
    list_include(&session->sessions->woken, &session->woken);
}

static inline bool sessions_have_work(const Sessions *sessions)
{
    return sessions->woken.count || sessions->busy_channels.count;
}

// An address that holds too much gets one turn's output at a time.
static inline bool session_accepts_input(const Session *session)
{
    size_t waiting = output_waiting(&session->output);
    return !session->task && !session->closing && !session->throttle && !session->output.spool &&
           (waiting < SESSION_BYTES_A_TURN ||
            (waiting < SESSION_OUTPUT_PAUSE && !memory_budget_is_overdrawn(session->peer.quota)));
}
