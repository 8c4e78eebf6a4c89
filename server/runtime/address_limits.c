#include "server/runtime/address_limits.h"

#include <assert.h>

#include "server/runtime/quota.h"

enum { MOST_IDLE = 100000, TIDIED_AT_ONCE = 4 };

AddressEntry *address_limits_entry(AddressLimits *addresses, const char *subject)
{
    size_t length = strlen(subject);

    AddressEntry *entry;
    HASH_FIND(hh, addresses->entries, subject, length, entry);
    if (!entry) {
        entry = memory_zeroed(sizeof *entry + length + 1);
        memcpy(entry->subject, subject, length + 1);
        HASH_ADD_KEYPTR(hh, addresses->entries, entry->subject, length, entry);
    }
    list_exclude(&addresses->idle, &entry->idle);
    if (!entry->quota)
        list_append(&addresses->idle, &entry->idle);
    return entry;
}

void address_limits_hold(AddressLimits *addresses, AddressEntry *entry, struct Quota *quota)
{
    entry->quota = quota;
    list_exclude(&addresses->idle, &entry->idle);
}

void address_limits_release(AddressLimits *addresses, AddressEntry *entry)
{
    entry->quota = NULL;
    list_append(&addresses->idle, &entry->idle);
}

static void forget(AddressLimits *addresses, AddressEntry *entry)
{
    list_remove(&addresses->idle, &entry->idle);
    assert(addresses->entries);
    HASH_DEL(addresses->entries, entry);
    free(entry);
}

static bool is_in_force(const AddressEntry *entry, uint64_t now)
{
    const uint64_t times[] = {entry->failures,     entry->signups,    entry->room_codes,
                              entry->chat,         entry->lobby_chat, entry->throttled_until,
                              entry->trusted_until};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (times[i] > now)
            return true;
    return false;
}

void address_limits_tidy(AddressLimits *addresses, uint64_t now)
{
    for (int i = 0; i < TIDIED_AT_ONCE && addresses->idle.count; i++) {
        AddressEntry *oldest = LIST_ITEM(addresses->idle.first, AddressEntry, idle);
        if (!is_in_force(oldest, now) || addresses->idle.count > MOST_IDLE) {
            forget(addresses, oldest);
        } else {
            list_remove(&addresses->idle, &oldest->idle);
            list_append(&addresses->idle, &oldest->idle);
        }
    }
}

void address_limits_fini(AddressLimits *addresses)
{
    LIST_EACH (&addresses->idle, AddressEntry, idle, entry)
        forget(addresses, entry);
}
