// How one launch script ended, as data. It is the same whichever process ran the script.
#pragma once

#include "base/diag.h"
#include "formula/element.h"
#include "model/verdict.h"
#include "os/message.h"

// How far a launch got.
typedef enum LaunchPhase {
    LAUNCH_READING,   // the script
    LAUNCH_COMPILING, // and loading what was compiled
    LAUNCH_MATCHING,  // kernels' names and arguments with the program's
    LAUNCH_RUNNING,
} LaunchPhase;

// One scalar that is not as wanted. The values are bit patterns.
typedef struct Difference {
    size_t index;
    uint64_t got, wanted;
    bool unwritten;
} Difference;

// An EXPECT that failed.
typedef struct Mismatch {
    int line;
    const char *buffer;
    Scalar type;
    size_t checked, differing, unwritten;
    VEC(Difference) first; // a few
    Difference worst;
} Mismatch;

typedef enum FindingKind {
    FINDING_STRAY_WRITE, // to a buffer's guard
    FINDING_FAULT,       // the kernel trapped, or the device was lost
    FINDING_CRASH,       // of the process that compiled or ran it
} FindingKind;

// Something wrong that no EXPECT asked about.
typedef struct LaunchFinding {
    FindingKind kind;
    int line;
    const char *text;
} LaunchFinding;

typedef struct LaunchReport {
    Ending ending;
    LaunchPhase phase;
    const char *reason; // see Ending
    int line;           // of the directive that failed, or 0
    VEC(Mismatch) mismatches;
    VEC(LaunchFinding) findings;
    Str out, err;   // what kernels printed; the compiler's log and the messages
    Words warnings; // shown whatever the verdict
    bool faulted;   // the kernel trapped or the worker died, so the card deserves a check
    bool retried;   // it passed in a fresh worker, after it had crashed a used one
    int signal;     // that ended the worker or the compiler, or 0
} LaunchReport;

void launch_report_put(Buf *body, const LaunchReport *report);
// Its text stays in the message.
LaunchReport launch_report_take(Arena *arena, Message *message);
