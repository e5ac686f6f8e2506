// --baseline: what an earlier run found, for each test on each kind of device.
#pragma once

#include "base/diag.h"
#include "report/tally.h"

// A test's verdict on one device, in one of the baseline's runs.
typedef struct BaselineCell {
    const char *kind;
    int run;
    Verdict verdict;
} BaselineCell;

typedef struct BaselineTest {
    const char *name, *suite, *source;
    Hash text_hash;
    VEC(BaselineCell) cells;
    const struct BaselineTest *file; // for a case
    bool has_result;                 // false for a file that is known only by its cases
    bool seen;                       // the present run has it, or one of its cases
    bool seen_whole;                 // the present run has a result under this very name
    struct BaselineTest *namesake;   // the next test with the same plain name
} BaselineTest;

typedef struct Baseline {
    Arena *arena;
    Runs runs; // empty for a file from lit, whose verdicts apply to every kind
    Map tests; // from a plain name to its first BaselineTest
    Map kinds; // on which something ran
    bool any_seen;
    size_t unknown_texts; // tests that are skipped now, and may or may not have changed
} Baseline;

bool baseline_load(Arena *arena, Baseline *baseline, const char *path, Diag *diag);
// Marks the test as seen in this run. Returns the baseline's record of it, or NULL.
const BaselineTest *baseline_meet(Baseline *baseline, Arena *scratch, const TestResult *result);
// The kinds of device on which the baseline ran tests, and from which the tally has no result.
Words baseline_absent_kinds(const Baseline *baseline, Arena *arena, const Tally *tally);
// Lists the baseline's tests that the tally's runs should have found and did not. The tally must
// already have all their results.
void baseline_list_gone(const Baseline *baseline, Tally *tally);
