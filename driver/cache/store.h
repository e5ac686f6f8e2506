// The content-addressed store. Any process of any run may use it at any time. A damaged entry is a
// miss.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "base/hash.h"

// A NULL Cache holds nothing and keeps nothing, as --no-cache wants.
typedef struct Cache Cache;

// $GPULIT_CACHE_DIR, or its default; NULL if there is no home to put it in. Touches no file, and
// stays usable after fork.
Cache *cache_open(Arena *arena, Env env);
// NULL for a NULL Cache.
const char *cache_folder(const Cache *cache);
// Trouble with the store is a warning in the Diag, never an error; with a NULL Diag it is silent.
// The value is NUL-terminated.
bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value, Diag *diag);
void cache_put(Cache *cache, Hash key, Str value, Diag *diag);
// Brings the store within its size limit. One small read if it is. Called at the end of a run.
void cache_trim(Cache *cache, Diag *diag);
// The file behind claim.h, open to read and write, or -1.
int cache_open_claims(Cache *cache);

typedef struct CacheUsage {
    const char *folder;
    uint64_t entries, bytes, limit;
} CacheUsage;

// Visits every entry. With `trim`, drops the least recently used of a store that is over its limit.
CacheUsage cache_measure(Cache *cache, bool trim, Diag *diag);
// Removes the entries of every version, and nothing else in the folder.
bool cache_clear(Cache *cache, Diag *diag);
