// Shares file fingerprints between the processes of a run, so that a header is examined once and
// not once for each test. inotify reports a change to such a file, or to a folder or link on its
// path, before the changing call returns. After any such change, all fingerprints are forgotten.
#pragma once

#include "cache/fingerprint.h"

// Starts sharing, for this process and those that it forks from now on. Before this call, or where
// the system cannot watch files, nothing is remembered.
void checked_share(void);
// Stops sharing, once the forked processes have ended.
void checked_end(void);

// One check of several files. As with any such check, a change made during it may be missed.
typedef struct Checking {
    uint64_t era; // 0 if nothing is remembered
} Checking;

Checking checked_begin(size_t files);
// As fingerprint_take, but `earlier` is not NULL.
Fingerprint checked_take(Checking *checking, Cache *cache, const char *path, unsigned uses,
                         const Fingerprint *earlier);
