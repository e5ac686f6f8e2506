// Reports what each search found, both as messages and as marks for the dump of the input.
#pragma once

#include "match/checks.h"

typedef enum MarkKind {
    MARK_FOUND,
    MARK_DISCARDED,
    MARK_ABSENT,
    // The rest are errors.
    MARK_EXCLUDED,
    MARK_WRONG_LINE,
    MARK_NOT_FOUND,
    MARK_FAULTY,
    MARK_NEAR,
} MarkKind;

typedef struct Mark {
    MarkKind kind;
    const Check *check;
    Str range;
    const char *note; // NULL for the kind's own
} Mark;
typedef VEC(Mark) Marks;

typedef struct Findings {
    Log *log;
    const CheckOptions *options;
    Marks marks;
    size_t last_match; // the first mark of the latest match
} Findings;

// One search for a check's pattern.
typedef struct Attempt {
    const Check *check;
    Search *search;
    Str region;
    int number; // from 1, for CHECK-COUNT
} Attempt;

void findings_match(Findings *findings, const Attempt *attempt, Str match);
void findings_no_match(Findings *findings, const Attempt *attempt);
// The latest match turned out to be on the wrong line. `skipped` leads up to it.
void findings_wrong_line(Findings *findings, const Check *check, Str skipped, Str match);
// The latest match overlaps the `earlier` one of its CHECK-DAG group.
void findings_discard(Findings *findings, Str earlier);
