#include "protocol/audience.h"

#include "protocol/framer.h"

Audience audience_detect(const char *bytes, size_t length)
{
    if (length && bytes[0] == '{')
        return AUDIENCE_JSON;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\n' || i > FRAMER_LONGEST_LINE)
            return AUDIENCE_SCRIPT;
        if (bytes[i] == '\r' || bytes[i] == '\xff')
            return AUDIENCE_PERSON;
    }
    return AUDIENCE_UNKNOWN;
}
