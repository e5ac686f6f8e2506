// What a framework's report file says of one run of one case.
#pragma once

#include "base/str.h"

// From best to worst.
typedef enum CaseOutcome {
    CASE_PASSED,
    CASE_SKIPPED,
    CASE_FAILED_AS_TAGGED, // under Catch2's [!shouldfail] or [!mayfail]
    CASE_UNREPORTED,       // there is no report, or the program ended before it came to the case
    CASE_UNFINISHED,       // the program ended after it began the case, and before its report did
    CASE_FAILED,
    CASE_ABSENT, // the report is whole, and the case did not run
    CASE_UNREADABLE,
} CaseOutcome;

typedef struct CaseReport {
    CaseOutcome outcome;
    const char *remark;    // why it was skipped, failed or cannot be read; may be NULL
    bool may_hide_failure; // an earlier failure would have left the same report
    Str account;           // its failed assertions and other messages, for people to read
    const char *failed_at; // "file:line:" of the first, as the console has it; or NULL
    const char *neighbour; // another case that the same name selected, and that failed
    // Exit statuses that the framework uses for a skip or for a neighbour's failure, and that so do
    // not mean that this case failed. 0 is an unused slot.
    int harmless_statuses[2];
} CaseReport;
