// The codecs that a host can give a session.
#pragma once

#include "protocol/audience.h"
#include "server/session/session.h"

extern const Message *const codec_messages[]; // that they send themselves; ends with NULL

// For session_init(). A text codec turns into a JSON one if its first line is JSON.
Codec *codec_create(Audience audience);
