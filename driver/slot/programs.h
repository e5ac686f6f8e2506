// Gets a launch's programs before it asks for a card: from the cache, or from their compiler.
#pragma once

#include "compile/compiler.h"
#include "launch/launch_script.h"
#include "slot/request.h"
#include "worker/loan.h"

// One launch on its way, as launcher.c and programs.c share it.
typedef struct Launch {
    Arena *arena;
    const LaunchRequest *request;
    const Lender *lender;
    const Compiler *compiler;
    Task task;
    Program *programs; // one for each build
    Diag diag;         // becomes standard error
    Diag notes;        // become warnings
    LaunchReport report;
} Launch;

// The compiler that the script names, or else the first that takes the suffix of its source.
// ENDED_SELF_SKIPPED if the device cannot load what that one gives.
Ending programs_choose_compiler(Launch *launch, const LaunchScript *script);
// Fills in the programs, but for those that are left to the worker that will run them.
Ending programs_obtain(Launch *launch);
// Caches those that this worker compiled.
void programs_keep(Launch *launch, const Program *programs);

// A loan that is ready to begin.
Loan launch_loan(Launch *launch, WorkerRole role, bool fresh, Diag *diag);
// Records why a worker broke, if it did.
void launch_note_breakage(Launch *launch, const Loan *loan);
// Records that a fresh worker did what a used one broke at. `said` is what the used one reported.
void launch_note_retry(Launch *launch, const Diag *said);
