// The command line of a run, as the coordinator reads it.
#pragma once

#include "cli/args.h"
#include "device/inventory.h"
#include "plan/run.h"
#include "report/options.h"
#include "suite/discover.h"
#include "suite/select.h"

typedef struct RunRequest {
    Words paths;
    RunOptions run;
    SuiteOptions suite;
    SelectOptions select;
    DeviceOptions devices;
    ReportOptions report;
    const char *name;
    Words own_options; // of a subcommand, where they change what is tested
    Hash settings;     // see RunInfo
    bool dry_run, build_only, run_only;
    bool no_cache, ignore_fail, allow_empty, keep_times;
    bool show_suites, show_tests, show_features;
    bool version, debug;
    bool ignored; // set by lit's options that change nothing here
} RunRequest;

// Whether it asks only for the version or for a list, so that no test runs.
bool run_args_only_show(const RunRequest *request);
// Fills in the fields of `info` that come from the command line alone.
void run_args_describe(Arena *arena, const RunRequest *request, RunInfo *info);
// As args_parse. LIT_OPTS comes after the arguments, as in lit.
bool run_args_parse(Arena *arena, Words args, RunRequest *request, int *status);
// The same for a command with other groups of options, which point into the request.
bool run_args_parse_as(Arena *arena, const Usage *usage, Words args, RunRequest *request,
                       int *status);
