// A summary of all that a command can have learnt from one path. For cache/command.c, in a slot.
#pragma once

#include "cache/store.h"

#include <sys/types.h>

typedef struct Fingerprint {
    Hash shape;   // why it is absent; or its type, mode, size, link target, and names if listed
    Hash content; // its bytes, if they were read
    Hash stamp;   // inode and times. While a settled stamp stands, so do the bytes
    bool settled; // changed long enough ago that another change must give other times
    bool dated;   // text that names __DATE__, __TIME__ or __TIMESTAMP__
    bool is_link;
    mode_t mode; // of what a link leads to; 0 if absent
} Fingerprint;

// `uses` is a set of Use. With an `earlier` fingerprint for the same uses, bytes that cannot have
// changed are not read again. The store remembers the hashes of large files.
Fingerprint fingerprint_take(Cache *cache, const char *path, unsigned uses,
                             const Fingerprint *earlier);
bool fingerprint_eq(const Fingerprint *a, const Fingerprint *b);
// Whether the text names a macro whose value comes from the clock.
bool fingerprint_is_dated(Str text);
