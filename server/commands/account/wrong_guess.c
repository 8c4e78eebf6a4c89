#include "server/commands/account/wrong_guess.h"

#include "server/session/abuse_limits.h"
#include "server/session/send.h"

typedef struct {
    const char *account, *address;
} WrongGuess;

static void on_wrong_guess(const Delivery *delivery, const void *message)
{
    const WrongGuess *guess = message;
    abuse_count_far_guess(delivery->sessions->runtime, guess->account,
                          guess->address && *guess->address ? guess->address : NULL);
}

const NodeMessage node_message_wrong_guess = {NODE_MESSAGE("wrong_guess", WrongGuess,
                                                           FIELD(WrongGuess, account, AS_STRING),
                                                           FIELD(WrongGuess, address, AS_STRING)),
                                              on_wrong_guess};

void wrong_guess_share(const Session *session, const char *account)
{
    cluster_send_if_fresh(cluster_of(session->sessions), &node_message_wrong_guess,
                          &(WrongGuess){account, session_address(session)});
}
