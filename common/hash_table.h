// uthash with a keyed hash, so that a client cannot choose names that fill one bucket.
#pragma once

#include "common/random.h"

#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)random_hash(key, length))

#include <uthash.h>
