// How one launch script ended, as data. It is the same whichever process ran the script.
#pragma once

#include "base/diag.h"
#include "base/words.h"
#include "formula/element.h"
#include "formula/shape.h"
#include "launch/model.h"
#include "model/sanitize.h"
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

enum { MAP_SIDE = 64 };

// Where a shaped buffer differs. Columns run along its last dimension, and rows along all the
// others. Each cell covers an equal block of them, but those at the far edges may cover less.
typedef struct MismatchMap {
    size_t rows, columns;           // of cells: at most MAP_SIDE each, and 0 if there is no map
    size_t cell_rows, cell_columns; // of the buffer, in one cell
    // One byte a cell, row by row: 0 if nothing in it differs, and else the share of its elements
    // that do, from 1 to 255.
    Str cells;
} MismatchMap;

// An EXPECT that failed.
typedef struct Mismatch {
    int line;
    const char *buffer;
    Scalar type;
    size_t checked, differing, unwritten;
    VEC(Difference) first; // a few
    Difference worst;
    const char *combination; // "M=33, N=65", or NULL
    Shape shape;             // with one dimension, indices are flat and there is no box or map
    // The box that holds all differences, excluding `to`.
    size_t box_from[MAX_RANK], box_to[MAX_RANK];
    MismatchMap map;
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
    SanitizerFindings sanitized; // what the sanitizer found
    Words failed_combinations;   // "M=33, N=65"
    Places failed_builds;        // the builds that those used; not sent to other processes
    Words updated;               // the files that --update-golden wrote
    Str out, err;                // what kernels printed; the compiler's log and the messages
    Str mutation;                // see slot/mutating.h
    Words warnings;              // shown whatever the verdict
    bool faulted; // the kernel trapped or the worker died, so the card deserves a check
    bool retried; // it passed in a fresh worker, after it had crashed a used one
    int signal;   // that ended the worker or the compiler, or 0
} LaunchReport;

void launch_report_put(Buf *body, const LaunchReport *report);
// The report's text points into the message.
LaunchReport launch_report_take(Arena *arena, Message *message);
