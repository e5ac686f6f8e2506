// What tests are planned against and run with: the options, the devices and the cache.
// The coordinator makes it, and each slot inherits a copy when it is forked.
#pragma once

#include "base/numbers.h"
#include "cache/store.h"
#include "model/result.h"
#include "model/test.h"
#include "script/lint.h"

// --with, --save-buffers and --update-golden.
typedef struct DebugOptions {
    Words with;              // one NAME=VALUE each, sorted
    const char *save_folder; // absolute, or NULL
    bool update_golden;
} DebugOptions;

typedef struct RunOptions {
    RunMode mode;
    int jobs;
    int seats;       // tests at once on a card; 0: one on a GPU, and `jobs` on a CPU device
    int host_memory; // MiB for the buffers of all launches at once; 0: what the machine can spare
    double timeout;  // negative: the suite's
    double check_timeout; // for the kernel that checks a card
    double max_time;      // 0: none
    int max_failures;     // 0: no limit
    int retries, repeat;
    bool each_device, isolate, strict;
    bool run_unsupported, exclude_xfail, no_execute, per_test_coverage;
    bool update_tests;
    int64_t output_limit; // as in ShellJob
    DebugOptions debug;
    struct MutationOptions *mutation; // see plan/mutation.h; NULL but under `gpulit mutate`
    const char *bundle;
    const char *temp_folder; // the tests' TMPDIR, if it is the run's own; else NULL
    Words reproduce;         // the first words of a command that runs a test with the same options
} RunOptions;

// Devices that can replace each other: a pool of twins, or under --each-device a single device.
typedef struct Lane {
    Devices devices;
    bool is_pool;
} Lane;

// The kinds of value that planning computes once and reuses for many tests.
typedef enum Memo {
    MEMO_CLEAN_CONDITIONS, // that a list of conditions has no mistake
    MEMO_DEVICE_KEYS,      // which of a folder's substitutions need a device
    MEMO_COUNT,
} Memo;

typedef struct Run {
    Arena *arena;
    const RunOptions *options;
    Devices devices; // of all suites, by Device.index
    Cache *cache;    // or NULL
    VEC(Lane) lanes;

    Vocabulary vocabulary; // see run_vocabulary
    Map memos[MEMO_COUNT]; // see run_recall
} Run;

Run run_make(Arena *arena, const RunOptions *options, Devices devices, Cache *cache);
// The features that some device may have. Read when first asked for.
const Vocabulary *run_vocabulary(Run *run);
// The value that was remembered under this key, or NULL.
void *run_recall(const Run *run, Memo memo, Str key);
// Copies the key. The value must live in the run's arena, or for as long.
void run_remember(Run *run, Memo memo, Str key, void *value);
