// What gpulit adds to the shell: %{run}, %{launch}, and compilers through the cache.
#pragma once

#include "plan/plan.h"
#include "shell/shell.h"
#include "slot/lease.h"

// One attempt of a job.
typedef struct Attempt {
    Lease *lease;
    const Source *source;
    const Device *device;  // any twin of the lane, or NULL
    const char *artifacts; // the folder of built kernels, under --build-only and --run-only

    int launches;
    bool not_built;  // a launch was left for the device's compiler
    int launch_line; // the RUN line of the last launch
    int line;        // of the directive at which it failed, or 0
    Words warnings;
    Str cases; // see slot/cases.h
} Attempt;

// Runs the commands in the test's folder, in whichever shell its suite asks for.
ShellResult attempt_run(Attempt *attempt, Clauses commands);
