// The state of one launch, shared by the files that take it through its phases.
#pragma once

#include "compile/clashes.h"
#include "compile/program_cache.h"
#include "launch/launch_script.h"
#include "launch/sources.h"
#include "slot/request.h"
#include "worker/loan.h"

// What makes the program of a build. Builds of one source share it.
typedef struct Maker {
    const Compiler *compiler;
    ProgramCache cache;
} Maker;

typedef struct Launch {
    Arena *arena;
    const LaunchRequest *request;
    const Lender *lender;
    const Compiler *compiler; // of the first build; all have its place and its format
    Task task;
    Program *programs; // one for each build
    Maker **makers;    // likewise
    Clashes clashes;
    const char *header_root;   // the folder under which a bundle's headers lie, or NULL
    SourceParts source_parts;  // the files that SOURCE: names
    struct Mutating *mutating; // see slot/mutating.h; NULL if it has no mutation
    Str loading_noise;         // what the device's worker printed while it built and loaded them
    Diag diag;                 // becomes standard error
    Diag notes;                // become warnings
    LaunchReport report;
} Launch;

// A loan that is ready to begin.
Loan launch_loan(Launch *launch, WorkerRole role, bool fresh, Diag *diag);
// Records why a worker broke, if it did.
void launch_note_breakage(Launch *launch, const Loan *loan);
// Records that a fresh worker succeeded where a used one broke. `said` is what the used one
// reported.
void launch_note_retry(Launch *launch, const Diag *said);
