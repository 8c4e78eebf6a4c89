#include "protocol/telnet.h"

#include <arpa/telnet.h>

enum { IN_DATA, IN_COMMAND, IN_OPTION, IN_SUBNEGOTIATION, IN_SUBNEGOTIATION_COMMAND };
enum { MOST_REFUSALS = 64, LONGEST_SUBNEGOTIATION = 512 };

static void say(Buffer *out, uint8_t verb, uint8_t option)
{
    buffer_append(out, (uint8_t[]){IAC, verb, option}, 3);
}

void telnet_probe(Telnet *telnet, Buffer *out)
{
    telnet->asked_binary = true;
    say(out, DO, TELOPT_BINARY);
    buffer_append_string(out, "\r\x1b[K");
}

void telnet_hide_input(Telnet *telnet, bool hide, Buffer *out)
{
    if (telnet->spoken && telnet->hiding != hide) {
        telnet->hiding = hide;
        say(out, hide ? WILL : WONT, TELOPT_ECHO);
    }
}

void telnet_mark_prompt(const Telnet *telnet, Buffer *out)
{
    if (telnet->ends_records || telnet->wants_go_ahead)
        buffer_append(out, (uint8_t[]){IAC, telnet->ends_records ? EOR : GA}, 2);
}

// Returns whether the request was about that. The first prompt has gone out before it came.
static bool negotiate_prompt_mark(Telnet *telnet, uint8_t verb, uint8_t option, Buffer *out)
{
    bool had_mark = telnet->ends_records || telnet->wants_go_ahead;
    if (option == TELOPT_EOR && (verb == DO || verb == DONT)) {
        if (telnet->ends_records != (verb == DO))
            say(out, verb == DO ? WILL : WONT, option);
        telnet->ends_records = verb == DO;
    } else if (option == TELOPT_SGA && (verb == DONT || verb == WONT)) {
        telnet->wants_go_ahead = true;
    } else {
        return false;
    }
    if (!had_mark)
        telnet_mark_prompt(telnet, out);
    return true;
}

static TelnetSignal negotiate(Telnet *telnet, uint8_t option, Buffer *out)
{
    uint8_t verb = telnet->verb;
    if (!telnet->asked_binary) // a script, which is sent no telnet
        return TELNET_NOTHING;
    if (!telnet->spoken) // only now, since nc would show it as junk
        say(out, DO, TELOPT_NAWS);
    telnet->spoken = true;
    if (verb == DO && option == TELOPT_TM) {
        say(out, WONT, option);
        return TELNET_PROMPT;
    }
    if (negotiate_prompt_mark(telnet, verb, option, out))
        return TELNET_NOTHING;
    bool agreed = (verb == WILL && (option == TELOPT_BINARY || option == TELOPT_NAWS)) ||
                  (verb == DO && option == TELOPT_ECHO && telnet->hiding);
    // A client that answers each refusal by asking again is soon met with silence.
    if (!agreed && (verb == DO || verb == WILL) && telnet->refusals < MOST_REFUSALS) {
        telnet->refusals++;
        say(out, verb == DO ? WONT : DONT, option);
    }
    return TELNET_NOTHING;
}

static TelnetSignal command(Telnet *telnet, uint8_t byte)
{
    telnet->state = IN_DATA;
    switch (byte) {
    case WILL:
    case WONT:
    case DO:
    case DONT:
        telnet->state = IN_OPTION;
        telnet->verb = byte;
        return TELNET_NOTHING;
    case SB:
        telnet->state = IN_SUBNEGOTIATION;
        telnet->taken = 0;
        return TELNET_NOTHING;
    case IP:
    case BREAK:
    case ABORT:
        return TELNET_INTERRUPT;
    case AYT:
        return TELNET_PROMPT;
    case xEOF:
        return TELNET_END;
    case EC:
        return TELNET_ERASE_CHARACTER;
    case EL:
        return TELNET_ERASE_LINE;
    default:
        return byte == IAC ? TELNET_DATA : byte < xEOF ? TELNET_STRAY : TELNET_NOTHING;
    }
}

// A window's size is its option, two bytes of width and two of height. All else is skipped.
static TelnetSignal subnegotiate(Telnet *telnet, uint8_t byte)
{
    bool after_iac = telnet->state == IN_SUBNEGOTIATION_COMMAND;
    if ((after_iac && byte == SE) || telnet->taken == LONGEST_SUBNEGOTIATION) {
        telnet->state = IN_DATA;
        return telnet->verb == TELOPT_NAWS && telnet->taken == 5 ? TELNET_RESIZED : TELNET_NOTHING;
    }
    telnet->state = byte == IAC && !after_iac ? IN_SUBNEGOTIATION_COMMAND : IN_SUBNEGOTIATION;
    if (telnet->state == IN_SUBNEGOTIATION_COMMAND)
        return TELNET_NOTHING;
    if (telnet->taken++ == 0)
        telnet->verb = byte;
    else if (telnet->verb == TELOPT_NAWS && telnet->taken <= 3)
        telnet->width = (uint16_t)(telnet->width << 8 | byte);
    return TELNET_NOTHING;
}

TelnetSignal telnet_receive(Telnet *telnet, uint8_t byte, Buffer *out)
{
    switch (telnet->state) {
    case IN_DATA:
        if (byte != IAC)
            return TELNET_DATA;
        telnet->state = IN_COMMAND;
        return TELNET_NOTHING;
    case IN_COMMAND:
        return command(telnet, byte);
    case IN_OPTION:
        telnet->state = IN_DATA;
        return negotiate(telnet, byte, out);
    default:
        return subnegotiate(telnet, byte);
    }
}
