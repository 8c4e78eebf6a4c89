// The little of telnet (RFC 854) that a line game needs. A zeroed Telnet is a new connection's.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef struct {
    uint8_t state;
    uint8_t verb;     // or the option of a subnegotiation
    uint8_t refusals; // sent so far
    bool spoken;      // the client knows telnet
    bool hiding;      // we have said that we echo
    bool asked_binary;
    bool ends_records;   // we have agreed to send EOR after a prompt
    bool wants_go_ahead; // the client has refused to do without GA
    uint16_t taken;      // bytes of the current subnegotiation
    uint16_t width;      // of the client's window; 0 until it has told
} Telnet;

typedef enum {
    TELNET_DATA,  // the byte is the user's
    TELNET_STRAY, // so is this one, and the 0xff before it, which began no command
    TELNET_NOTHING,
    TELNET_INTERRUPT,
    TELNET_PROMPT, // the client shows output again
    TELNET_RESIZED,
    TELNET_END,
    TELNET_ERASE_CHARACTER,
    TELNET_ERASE_LINE,
} TelnetSignal;

// Asks for 8-bit input, in a way that leaves no trace on a terminal behind nc.
void telnet_probe(Telnet *telnet, Buffer *out);
// Takes one byte; answers to the client go to `out`.
TelnetSignal telnet_receive(Telnet *telnet, uint8_t byte, Buffer *out);
// After a prompt, for a client that has asked to be told where one ends.
void telnet_mark_prompt(const Telnet *telnet, Buffer *out);
// Stops or restarts the client's own echo, if it knows telnet.
void telnet_hide_input(Telnet *telnet, bool hide, Buffer *out);
