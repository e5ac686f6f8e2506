// One test as ctest lists it, with the properties that gpulit honours.
#pragma once

#include "base/diag.h"
#include "base/words.h"

// One unit of a resource, in one of a test's RESOURCE_GROUPS.
typedef struct CtestResource {
    int group;
    const char *type;
    int slots;
} CtestResource;

// How ctest is asked about a build tree.
typedef struct CtestQuery {
    const char *root;
    const char *program;
    const char *configuration;       // of a generator that has several, or ""
    const char *labels, *labels_out; // the patterns of ctest's -L and -LE, or ""
} CtestQuery;

typedef struct CtestEntry {
    const CtestQuery *query;
    const char *name;
    Loc loc;       // of its add_test, if that is known
    Words command; // none if ctest did not find the program
    const char *folder;
    Words environment, modifications;
    Words pass_patterns, fail_patterns, skip_patterns;
    Words required_files, labels, locks;
    Words depends, sets_up, cleans_up, requires;
    double timeout;         // 0 is no limit; negative if it has no TIMEOUT
    Words timeout_patterns; // TIMEOUT_AFTER_MATCH: a match restarts the clock, with the limit below
    double timeout_after_match;
    int skip_status; // or -1
    int processors;
    int group_count;
    VEC(CtestResource) cards; // the resources that are devices
    bool will_fail, disabled, serial;
    Words unhonoured;    // the rest, as "property COST" or "resource 'ports'"
    const char *summary; // a hash of its command and properties
} CtestEntry;
typedef VEC(CtestEntry) CtestEntries;
