// Takes a run's results as they come, and makes the journal, the console's lines and the reports.
// In the coordinator's process, or that of `gpulit merge`.
#pragma once

#include "base/diag.h"
#include "model/result.h"
#include "model/test.h"
#include "report/mutant_results.h"
#include "report/options.h"

typedef struct Reporter Reporter;

typedef struct RunEnd {
    bool failed;     // a test failed, and nothing excuses it; of mutants, the score is too low
    bool incomplete; // tests or devices are missing, or a report could not be written
} RunEnd;

// Prints the heading. NULL after an error of usage, such as a baseline that cannot be read.
Reporter *reporter_open(Arena *arena, const ReportOptions *options, const RunInfo *info,
                        Diag *diag);
// Under --resume: true if the journal has this test's result, which is then reported, and the test
// must not run. A test that was running both times that the run died becomes UNRESOLVED. `alone` is
// set for one that was running when the run died once, so that a second death is blamed on the
// right test.
bool reporter_resume(Reporter *reporter, const Test *test, bool *alone);
// Prints how many earlier results reporter_resume has dropped, and why.
void reporter_account_for_resuming(Reporter *reporter);
void reporter_start(Reporter *reporter, const char *suite, const char *path);
// A started test has ended with no result of its own, since its cases replace it.
void reporter_stop(Reporter *reporter, const Test *test, const TestResult *build);
// Copies what it keeps. True if it is a failure that nothing excuses.
bool reporter_result(Reporter *reporter, const Test *test, const TestResult *result);
// Adjusts the counts of tests to come and of all tests, as when a file is replaced by its cases.
void reporter_expect(Reporter *reporter, long more, long discovered);
// Something that happened to the run, such as a card set aside: shown now and in the reports.
void reporter_notice(Reporter *reporter, const char *text);
// Likewise, and the run is incomplete.
void reporter_incomplete(Reporter *reporter, const char *why);
// Under `gpulit mutate`, once the tests have run: its progress, and then its results, which are
// kept. Unless `allows_none`, the run is incomplete if no mutant counts.
void reporter_expect_mutants(Reporter *reporter, size_t trials);
void reporter_advance_mutants(Reporter *reporter, size_t done, size_t trials);
void reporter_mutants(Reporter *reporter, MutantResults *results, bool allows_none);
// Writes out buffered lines and the progress bar. Call it before blocking or forking.
void reporter_flush(Reporter *reporter);
// Prints the summary and writes the reports.
RunEnd reporter_finish(Reporter *reporter, Diag *diag);

// All of the above for the results of finished runs. False after an error of usage.
struct Merged; // see report/merger.h
bool reporter_merge(Arena *arena, const ReportOptions *options, const struct Merged *merged,
                    RunEnd *end, Diag *diag);
