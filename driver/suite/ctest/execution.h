// Runs one of ctest's tests and judges it as ctest does. This runs in a slot's process.
#pragma once

#include "model/config.h"
#include "shell/shell_job.h"
#include "suite/ctest/entry.h"

typedef struct CtestExecution CtestExecution;

typedef struct CtestJob {
    Devices devices; // the ones that it holds
    Words pin;       // the variables that confine it to them
    Words wrapper;   // a command that is to start it, or none
    double deadline;
    double timeout;       // what the deadline was set from, for the log
    bool keeps_processes; // if it passes, what it has left running is not ended
} CtestJob;

// Does the work that needs no card: finds the test's program, searches it for a mask of its own,
// and compiles the patterns. An error here is reported by ctest_execute.
CtestExecution *ctest_prepare(Arena *arena, const CtestEntry *entry, const Config *config);
// The caller must be a subreaper. What ctest calls "Not Run" is ENDED_MALFORMED.
ShellResult ctest_execute(CtestExecution *execution, const CtestJob *job);
