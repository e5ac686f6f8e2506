// How a result compares with the baseline's: known failures, regressions, fixes and lost coverage.
#pragma once

#include "report/baseline.h"

// Excuses the failures that are not new, fills in TestResult.lost, and lists the other changes in
// the tally.
void changes_judge(Baseline *baseline, Arena *scratch, TestResult *result, Tally *tally);
// Why a run with such lost tests is incomplete, and what to do.
const char *changes_describe_lost(const Tally *tally);
// Once all are judged: warnings of what this baseline could not tell.
Words changes_doubts(const Baseline *baseline, const Tally *tally);
// For a merge: why its results of --build-only cannot stand for the baseline's, or NULL.
const char *changes_describe_only_built(const Baseline *baseline, const Tally *tally);
