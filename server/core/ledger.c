#include "server/core/ledger.h"

#include <assert.h>

enum { MOST_IDLE = 100000, TIDIED_AT_ONCE = 4 };

Tab *ledger_tab(Ledger *ledger, const char *subject)
{
    size_t length = strlen(subject);
    unsigned hash = (unsigned)random_hash(&ledger->salt, subject);
    Tab *tab;
    HASH_FIND_BYHASHVALUE(hh, ledger->tabs, subject, length, hash, tab);
    if (!tab) {
        tab = memory_zeroed(sizeof *tab + length + 1);
        memcpy(tab->subject, subject, length + 1);
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, ledger->tabs, tab->subject, length, hash, tab);
    }
    list_exclude(&ledger->idle, &tab->idle);
    if (!tab->quota)
        list_append(&ledger->idle, &tab->idle);
    return tab;
}

void ledger_hold(Ledger *ledger, Tab *tab, struct Quota *quota)
{
    tab->quota = quota;
    list_exclude(&ledger->idle, &tab->idle);
}

void ledger_release(Ledger *ledger, Tab *tab)
{
    tab->quota = NULL;
    list_append(&ledger->idle, &tab->idle);
}

static void forget(Ledger *ledger, Tab *tab)
{
    list_remove(&ledger->idle, &tab->idle);
    assert(ledger->tabs);
    HASH_DEL(ledger->tabs, tab);
    free(tab);
}

static bool says_anything(const Tab *tab, uint64_t now)
{
    const uint64_t times[] = {tab->failures,   tab->signups,         tab->room_codes,   tab->chat,
                              tab->lobby_chat, tab->throttled_until, tab->trusted_until};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (times[i] > now)
            return true;
    return false;
}

void ledger_tidy(Ledger *ledger, uint64_t now)
{
    for (int i = 0; i < TIDIED_AT_ONCE && ledger->idle.count; i++) {
        Tab *oldest = LIST_ITEM(ledger->idle.first, Tab, idle);
        if (!says_anything(oldest, now) || ledger->idle.count > MOST_IDLE) {
            forget(ledger, oldest);
        } else {
            list_remove(&ledger->idle, &oldest->idle);
            list_append(&ledger->idle, &oldest->idle);
        }
    }
}

void ledger_fini(Ledger *ledger)
{
    LIST_EACH (&ledger->idle, Tab, idle, tab)
        forget(ledger, tab);
}
