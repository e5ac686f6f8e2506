// The content-addressed store. Any process of any run may use it at any time. A damaged entry is a
// miss.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "base/hash.h"
#include "os/message.h"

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
// Passes the cache's folder and limit to a worker, which has the test's environment and so cannot
// find them itself.
void cache_put_place(Buf *body, const Cache *cache);
Cache *cache_take_place(Arena *arena, Message *message);

// Large files are those that a compiler reads in place. They are stored beside the entries, and
// count toward the limit. This gives the path for a key, whether or not the file exists, and marks
// it as used.
const char *cache_large_path(const Cache *cache, Arena *arena, Hash key);
// A temporary path to write a large file at, in a folder that exists. NULL on failure.
const char *cache_large_draft(const Cache *cache, Arena *arena);
// Makes room for a large file of this size, or returns false. Large files may take half of the
// limit. Only those that have long been unused are dropped, so that a run cannot keep replacing its
// own.
bool cache_large_make_room(Cache *cache, uint64_t bytes);
// Moves a draft into place.
bool cache_large_publish(Cache *cache, Hash key, const char *draft, uint64_t bytes);

typedef struct CacheUsage {
    const char *folder;
    uint64_t entries, bytes, limit;
} CacheUsage;

// Visits every entry. With `trim`, drops the least recently used of a store that is over its limit.
CacheUsage cache_measure(Cache *cache, bool trim, Diag *diag);
// Removes the entries of every version, and nothing else in the folder.
bool cache_clear(Cache *cache, Diag *diag);
