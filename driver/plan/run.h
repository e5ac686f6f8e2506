// One run of tests: what its parts share.
#pragma once

#include "cache/store.h"
#include "model/test.h"
#include "report/reporter.h"
#include "script/lint.h"
#include "worker/pool.h"

typedef struct RunOptions {
    RunMode mode;
    int jobs;
    int slots;            // 0: one on a GPU, and `jobs` on a CPU device
    double timeout;       // negative: the suite's
    double check_timeout; // for the kernel that checks a card
    double max_time;      // 0: none
    int max_failures;     // 0: no limit
    int retries, repeat;
    bool each_device, isolate, strict;
    bool run_unsupported, exclude_xfail, no_execute, per_test_coverage;
    const char *bundle;
    Words reproduce; // the start of a command that runs a test in the same way
} RunOptions;

// Devices that can stand in for each other: a pool of twins, or under --each-device one of them.
typedef struct Lane {
    Devices devices;
    bool is_pool;
} Lane;

typedef struct Run {
    Arena *arena;
    const RunOptions *options;
    Devices devices; // of all suites, by Device.index
    Cache *cache;
    WorkerPool *workers;
    Reporter *reporter;
    double started; // clock_now

    VEC(Lane) lanes;
    Vocabulary vocabulary; // see run_vocabulary
    Map clean_conditions;  // see plan/lint.c
    Map device_keys;       // see plan/device_use.h
    bool *card_aside;      // by Device.card
    int failures;          // that nothing excuses
    const char *stopped;   // why no more tests start, or NULL
    bool cut_short;        // a test was not run, or not to its end
    Tests ran;
    Map cases; // to each Test that a source turned out to hold; see slot/cases.h
} Run;

// Works out the lanes, once the fields above them are set.
void run_prepare(Run *run);
// The features that some device may have. Read when first asked for.
const Vocabulary *run_vocabulary(Run *run);
