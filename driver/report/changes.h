// How a result compares with the baseline's: known failures, regressions, fixes and lost coverage.
#pragma once

#include "report/baseline.h"

// Excuses the failures that are not new, fills in TestResult.lost, and lists the other changes in
// the tally.
void changes_judge(Baseline *baseline, Arena *scratch, TestResult *result, Tally *tally);
// Explains why a run that lost tests is incomplete, and what to do.
const char *changes_describe_lost(const Tally *tally);
// Warnings about what could not be compared with this baseline. Call it after all results are
// judged.
Words changes_doubts(const Baseline *baseline, const Tally *tally);
// For a merge: why its --build-only results cannot be compared with the baseline, or NULL.
const char *changes_describe_only_built(const Baseline *baseline, const Tally *tally);
