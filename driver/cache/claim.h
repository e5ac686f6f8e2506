// Lets a slot notice that another command is writing the same output file, as happens when a suite
// is run twice at once. It might otherwise cache the other's file as its own. Taking a claim never
// blocks.
#pragma once

#include "cache/store.h"

typedef struct Claim {
    int fd;
    uint32_t offset, token;
    bool came_second;
} Claim;

// `path` may be NULL, for no claim.
Claim claim_take(Cache *cache, const char *path);
// Whether another has held a claim on the file at any time since this one was taken.
bool claim_is_contested(const Claim *claim);
void claim_release(Claim *claim);

// Waits until no other process is building the entry with this key, and locks it. Returns a
// descriptor to close when the entry is built, or -1 if the cache cannot be written.
int claim_wait_for_turn(Cache *cache, Hash key);
