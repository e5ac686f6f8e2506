// What a run found. Plain data, with no pointer into a suite, so that reports can be read back.
// A slot fills in what it saw of one job, and the coordinator all the rest.
#pragma once

#include "base/hash.h"
#include "model/device.h"
#include "model/launch_details.h"
#include "model/verdict.h"

// A stretch of time for which a test held a seat on a card. Times are seconds into the run.
typedef struct Span {
    const char *device;
    double start, end;
} Span;

// A test on one device, or on none if it needs none.
typedef struct DeviceResult {
    const char *id, *kind; // NULL for the host
    Verdict verdict;
    const char *reason;    // why it did not run; NULL if it did
    Words missing;         // the features that decided a skip: `x` if lacking, `!x` if unwanted
    Str output;            // the last attempt's log, in lit's form
    StrList attempts;      // the logs of the failed attempts before it
    int attempts_allowed;  // 1 + the retries that it may have
    int line;              // of the RUN line or directive that failed; 0 if none did
    const char *reproduce; // a command, for a failure
    Words warnings;        // each is shown whatever the verdict
    bool forced;           // it is unsupported, and ran under --run-unsupported
    double start, elapsed; // elapsed leaves out the wait for a device
    int slot;              // the number of the slot that ran it
    VEC(Span) held;
    // How long its launches held a card, and how much of that went to copies and kernels.
    double card_seconds, device_seconds;
    LaunchDetails launches;
    Str evidence; // what the result depends on; see cache/evidence.h. Only the journal stores it

    // Set by the reports.
    const char *excuse; // why its failure does not fail the run: "baseline" or "quarantine"
    int run;            // which of several merged runs it is from
    int reruns;         // how many reruns have replaced its result; the earlier logs are attempts
    double last_rerun;  // when the last of those began, as RunInfo.started
    Hash config_hash;   // of the text of its lit.yml files; zero if it is not known
} DeviceResult;

typedef struct TestResult {
    const char *suite, *path; // its name is "suite :: path"
    const char *source;       // the absolute path of its file
    // For a case found by building a file: that file's path, which decides its shard.
    const char *origin;
    Verdict verdict;
    double elapsed;
    VEC(DeviceResult) devices; // one or more, unless it is EXCLUDED
    Hash text_hash; // hash_of_lines of its file; zero for a prebuilt program, or if it was not read
    bool unreached; // the run stopped before it, so the console only counts it
    // The back ends that its kind of file needs, if the suite has only devices of others; or NULL.
    const char *foreign;
    const char *shared_name; // as in Suite
    // Set by the reports: the kinds of device on which the test ran in the baseline, and is skipped
    // now though it has not changed. "host" counts as a kind.
    Words lost;
} TestResult;

typedef enum RunMode { MODE_FULL, MODE_DRY_RUN, MODE_BUILD_ONLY, MODE_RUN_ONLY } RunMode;

// What is known of a run before its first test.
typedef struct RunInfo {
    const char *name; // --run-name, or NULL
    RunMode mode;
    int shard, shard_count; // from 1; both 0 if it is not sharded
    Hash list_hash;         // of the sorted names of all shards' tests
    size_t list_count;
    size_t discovered, selected; // all that were found; those to run, without the EXCLUDED
    int workers;
    double started; // clock_wall
    Devices devices;
    Hash settings; // of the other settings that decide verdicts; --resume needs the same hash
    const char *state_folder; // where its journal belongs
    int retries;              // --max-retries-per-test
    double timeout;           // --timeout, or below 0
    bool each_device;
    bool no_execute;  // so a PASS says only that the test would have run
    Words params;     // NAME=VALUE for each name given with -D, sorted
    Words options;    // the others that change what is tested, which all shards must share
    Words with;       // --with, sorted; a pass then says nothing of other combinations
    Words searched;   // "suite :: path" for each folder, or file of cases, that it was given
    bool named_files; // it was given other paths too
    bool filtered;    // an option may have left out some of the tests there
    bool rerun;       // it took only tests that had failed, which does not count as `filtered`
} RunInfo;

// The verdict that counts: a test that --run-unsupported forced to run stays UNSUPPORTED.
Verdict device_result_verdict(const DeviceResult *result);
// Sets the test's verdict to the worst that counts on any device, and its time to their sum.
void test_result_settle(TestResult *result);
DeviceResult device_result_copy(Arena *arena, const DeviceResult *result);
TestResult test_result_copy(Arena *arena, const TestResult *result);
