// A fingerprint summarises all that a command can have learnt from one path. How much that is
// depends on how the command used the path.
#pragma once

#include "cache/store.h"

#include <sys/types.h>

typedef enum Use {
    USE_LOOK = 1,     // learns whether it is there, and what it is
    USE_READ = 2,     // may learn its bytes
    USE_RUN = 4,      // executes it
    USE_LIST = 8,     // learns the names in a folder
    USE_REPLACE = 16, // removes it, or writes it whatever it held
    USE_CHANGE = 32,  // writes it in a way that depends on what it held
    // Compare timestamps in place of contents. Alone, this applies to any file or folder. With
    // USE_READ or USE_RUN, it applies only to a file of over 1 MiB.
    USE_TIMES = 64,
    USE_TOOLKIT = 128, // the folder holds a compiler's own headers
    USE_TREE = 256,    // may read any file below the folder; see cache/folder_print.h
    USE_ENTRY = 512,   // the loader looks a library up; see cache/loader_cache.h
} Use;

typedef struct Fingerprint {
    Hash shape;   // why it is absent; or its type, mode, size, link target, and names if listed
    Hash content; // its bytes, if they were read; or under USE_TIMES a file's modification time
    Hash times;   // under USE_TIMES, its mtime and ctime. A copy on another machine has others
    Hash stamp;   // inode and times. If `settled`, an equal stamp means equal bytes
    bool settled; // last changed so long ago that another change must alter its times
    bool dated;   // see dated_text
    bool is_link;
    mode_t mode;      // of what a link leads to; 0 if absent
    uint64_t inode;   // the same for hard links of one file
    int64_t modified; // in whole seconds
} Fingerprint;

// `uses` is a set of Use. Given an `earlier` fingerprint for the same uses, bytes that cannot have
// changed are not read again. The cache, if there is one, remembers the hashes of large files.
Fingerprint fingerprint_take(Cache *cache, const char *path, unsigned uses,
                             const Fingerprint *earlier);
bool fingerprint_eq(const Fingerprint *a, const Fingerprint *b);
