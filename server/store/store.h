// Blocking storage, in the terms of the domain. One thread at a time may use a Store.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef struct Store Store;

typedef enum {
    STORE_OK,
    STORE_NOT_FOUND,
    STORE_TAKEN,
    STORE_FAILED, // store_error() says why
} StoreStatus;

typedef struct {
    int64_t id;
    char name[96];
    char password_hash[128];
} Account;

typedef enum { STORE_ADD, STORE_KEEP_MAX, STORE_KEEP_MIN, STORE_SET } StoreMerge;

typedef struct {
    int64_t player;
    const char *name;
    StoreMerge merge;
    int64_t value;
} CounterChange;

// Applied whole or not at all, and once only, so a batch whose fate is unknown can be sent again.
typedef struct {
    int64_t number; // rises from 1 in each opening of the store
    Span counters;  // CounterChange
} StoreBatch;

// Callbacks borrow their strings for the call.
typedef void CounterFn(void *context, const char *name, int64_t value);

// Creates the file if need be. On NULL, `error` holds one line that names the cause.
Store *store_open(const char *path, Buffer *error);
void store_close(Store *store);
const char *store_error(const Store *store);
// A number that no other opening of this store has had. Any thread may ask.
int64_t store_epoch(const Store *store);

// `key` is the name in the form in which names are unique.
StoreStatus store_find_account(Store *store, const char *key, Account *account);
// Sets the account's id.
StoreStatus store_create_account(Store *store, const char *key, Account *account);
StoreStatus store_read_counters(Store *store, int64_t player, CounterFn *on_counter, void *context);
StoreStatus store_apply(Store *store, const StoreBatch *batch);
