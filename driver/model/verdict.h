// How a test ended, and the verdict that follows. Slots and the coordinator both judge with it.
#pragma once

#include "base/str.h"

// Some endings travel with a reason. That of ENDED_SELF_SKIPPED, ENDED_NOT_BUILT and
// ENDED_UNCHECKED is for the result. That of ENDED_TOOL_MISSING, if it has one, says what is
// missing: "a program was not found: cc". ENDED_FAILED has such a one only if a header or the like
// was missing, which `not` does invert.
typedef enum Ending {
    ENDED_PASSED,
    ENDED_FAILED,
    ENDED_TOOL_MISSING, // a failure, because a program was not found or cannot serve the device
    // `not` inverts none of the rest, and none of them is ever XFAIL.
    ENDED_SELF_SKIPPED,
    ENDED_NOT_BUILT, // under --build-only: only the device's own compiler can build it
    ENDED_TIMED_OUT,
    ENDED_MALFORMED, // the test, or what it needs to run, is broken
    ENDED_DEVICE_LOST,
    ENDED_UNCHECKED, // under --sanitize: the tool is missing, or does not work here
    ENDED_INTERRUPTED,
    // No command ends in these ways: the coordinator finds them.
    ENDED_EXCLUDED,     // a filter or --exclude-xfail left the test out
    ENDED_UNSUPPORTED,  // its conditions do not hold, or there is nothing for it to run on
    ENDED_DRY_RUN,      // it would have run, but for --dry-run
    ENDED_NOT_EXECUTED, // the same for --no-execute, under which lit passes a test
    ENDED_NOT_REACHED,  // it got no full run, as the run stopped or its cards failed
    ENDED_LOST,         // the gpulit process that ran it died
} Ending;

// From best to worst. A test's verdict is the worst that it has on any device.
typedef enum Verdict {
    VERDICT_EXCLUDED,
    VERDICT_UNSUPPORTED,
    VERDICT_WOULD_RUN, // under --dry-run
    VERDICT_PASS,
    VERDICT_FLAKYPASS,
    VERDICT_FIXED, // a retry passed, after --update-tests rewrote what a diff expects
    VERDICT_XFAIL,
    VERDICT_UPDATED, // it rewrote its expected values, so it has not checked them
    VERDICT_SKIPPED, // it should have run, and did not
    VERDICT_XPASS,
    VERDICT_FAIL,
    VERDICT_TIMEOUT,
    VERDICT_UNRESOLVED,
    VERDICT_COUNT,
} Verdict;

typedef struct Judgement {
    Ending ending;
    bool expected_to_fail;
    bool retried; // an earlier attempt failed
    bool strict;
    bool broke_card; // a card failed its check after this test, so the verdict is FAIL or worse
    bool updated;    // --update-golden wrote a file for it
    bool fixed;      // --update-tests rewrote a file after an earlier attempt
} Judgement;

// The only function that makes verdicts. All other code compares, copies or parses them.
Verdict verdict_of(Judgement judgement);
bool verdict_is_failure(Verdict verdict);
// Whether the test's commands were run, and passed, updated files, failed or timed out.
bool verdict_ran(Verdict verdict);
// "XPASS"
const char *verdict_name(Verdict verdict);
// "Unexpectedly Passed", as in lit's summary.
const char *verdict_label(Verdict verdict);
bool verdict_parse(Str name, Verdict *verdict);
