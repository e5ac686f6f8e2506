// Precompiled headers in the cache: made once by whichever process needs one first. Runs in a
// worker.
#pragma once

#include "cache/store.h"

typedef struct Precompiled {
    Hash key;    // a hash of all that it depends on
    Hash family; // the same for those that differ only in the compiler's options
    uint64_t likely_bytes;
    uint64_t least_bytes; // a smaller one saves too little time
    // Writes it. False if it cannot be made, or must not be used.
    bool (*make)(void *context, const char *path);
    void *context;
} Precompiled;

// Makes the file, or waits while another process does, and returns its path. NULL if the build must
// do without it.
const char *precompiled_obtain(Arena *arena, Cache *cache, const Precompiled *wanted);
// Records that the compiler would not take it, so that it is neither used nor made again.
void precompiled_give_up(Arena *arena, Cache *cache, const Precompiled *wanted);
