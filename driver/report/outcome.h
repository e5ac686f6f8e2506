// Questions about results that every report asks, so that all of them answer alike.
// In the coordinator's process, or that of `gpulit merge`.
#pragma once

#include "model/result.h"

// One run of gpulit. Merged results hold several, and DeviceResult.run says which.
typedef struct RunRecord {
    RunInfo info;
    const char *hostname;
    double elapsed;
    size_t reported;    // its results: info.selected, with cases in place of their files
    bool failures_only; // --report-failures-only left out its other results
    Words notices;
    Words incomplete;  // why it is incomplete
    bool lacks_params; // gpulit 0.1.0 wrote it, with no info.params or info.options
} RunRecord;
typedef VEC(RunRecord) Runs;

// The values of DeviceResult.excuse.
#define EXCUSE_BASELINE "baseline"
#define EXCUSE_QUARANTINE "quarantine"

// "suite :: path"
const char *outcome_name(Arena *arena, const TestResult *result);
// The name of the file that a case is in, or NULL.
const char *outcome_origin_name(Arena *arena, const TestResult *result);
// The name that `path` would have if its suite had not been renamed to differ from another.
const char *outcome_plain_name(Arena *arena, const TestResult *result, const char *path);
// The ID and the kind, each of which is "host" for no device.
const char *outcome_id(const DeviceResult *device);
const char *outcome_kind(const DeviceResult *device);
// "cuda:0 (NVIDIA H200)" or "host", and then " in NAME" where differently named runs are merged.
const char *outcome_place(Arena *arena, const DeviceResult *device, Runs runs);
// The name of the device's run if the runs have different names, else NULL.
const char *outcome_run_name(const DeviceResult *device, Runs runs);

// False under --dry-run and --no-execute.
bool outcome_run_executes(const RunInfo *run);
// "--with M=33,N=65", or NULL if the run tried every combination.
const char *outcome_narrowing(Arena *arena, const RunInfo *run);
// Whether it ran, and ended as the test expects.
bool outcome_passed(const DeviceResult *device);
// Whether it is a failure that nothing excuses.
bool outcome_fails_run(const DeviceResult *device);
// Its log, or its reason if it has none.
Str outcome_log(const DeviceResult *device);
// A test's logs as one text. Where there are several, a line names each one's device.
Str outcome_logs(Arena *arena, const TestResult *result, Runs runs);
// A sanitizer's finding as one line: "file:line: error: ...".
const char *outcome_finding(Arena *arena, const SanitizerFinding *finding);
// Its first finding, or else the first line of its log that reports an error, or else nothing.
Str outcome_first_error(Arena *arena, const DeviceResult *device);
// This machine's host name.
const char *outcome_hostname(Arena *arena);
// The path from the current folder.
const char *outcome_path_from_here(Arena *arena, const char *source);
