// --quarantine: tests that run, but whose failures do not fail the run. A line is `TEST` or `TEST @
// KIND`.
#pragma once

#include "base/diag.h"
#include "report/tally.h"

typedef struct QuarantineLine {
    const char *test, *kind; // patterns; no kind is every kind
    Loc loc;
    bool used;
    struct QuarantineLine *same_test;
} QuarantineLine;

typedef struct Quarantine {
    VEC(QuarantineLine *) lines, wild;
    Map by_test; // every line, taken literally
} Quarantine;

bool quarantine_load(Arena *arena, Quarantine *quarantine, const char *path, Diag *diag);
bool quarantine_parse(Arena *arena, Quarantine *quarantine, const char *path, Str text, Diag *diag);
// Excuses the listed failures, and lists in the tally those that passed.
void quarantine_judge(Quarantine *quarantine, Arena *scratch, TestResult *result, Tally *tally);
// Takes the listed kinds out of TestResult.lost, and only lists them in the tally.
void quarantine_excuse_lost(Quarantine *quarantine, Arena *scratch, TestResult *result,
                            Tally *tally);
// Warns of the lines that have named no test.
void quarantine_check_use(const Quarantine *quarantine, Diag *diag);
