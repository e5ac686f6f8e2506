// What a search for tests is given, and what it finds.
#pragma once

#include "cache/store.h"
#include "device/inventory.h"
#include "model/result.h"
#include "model/test.h"

typedef struct SuiteOptions {
    Words params;              // -D NAME[=VALUE]
    const char *config_prefix; // NULL: "lit"
    Words path;                // --path
    const char *exec_root;     // --exec-root
    bool has_sanitize;         // --sanitize was given, and overrides each suite's key
    Sanitize sanitize;
} SuiteOptions;

// A path that was searched for tests: a folder, or a file that may have cases. It is relative to
// its suite's source root.
typedef struct SearchedPath {
    const Suite *suite;
    const char *path;
} SearchedPath;

typedef struct Discovery {
    const SuiteOptions *options;
    RunMode mode;         // a suite's `mode` key may change MODE_FULL to another
    Inventory *inventory; // NULL: no suite has a device, and nothing is probed
    Cache *cache;         // for probes
    bool strict;          // likely mistakes in a configuration are errors
    Env original_env;     // gpulit's own before it chose a temporary folder; empty if it has not
    // The results.
    VEC(Suite *) suites;
    VEC(SearchedPath) searched;
    bool named_files; // single tests were named too, which `searched` leaves out
    Tests tests;      // each once
    bool broken;      // a lit.local.yml has an error, so the tests below it cannot run
} Discovery;
