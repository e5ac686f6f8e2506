// The Runtime that a script has in its slot: it passes the calls on to the worker that has the
// device. Calls that give nothing back wait for one that does, so a small test takes two questions.
#pragma once

#include "compile/program.h"
#include "launch/runtime.h"
#include "worker/loan.h"

typedef struct Region {
    const char *start;
    size_t size;
} Region;

typedef struct Remote {
    Runtime runtime;
    Loan *loan;
    const Task *task;
    Program *programs;  // one for each build, without binaries
    KernelInfo **infos; // for each build, those of its program's kernels
    bool has_news;      // the worker compiled a program that may be cached
    Buf calls;          // not sent yet
    bool is_pending;    // something may still fail, on its way or on the device
    bool was_large;     // memory was shared
    Arena arena;        // released at each reset
    int64_t memory_made, events_made;
    VEC(Region) regions;
} Remote;

// Has the worker load the programs, compiling those that have no binary. Close it either way.
Ending remote_open(Remote *remote, Loan *loan, const Task *task, const Program *programs,
                   const char **reason);
// Unloads the task. Gives the programs that may be cached, one for each build; NULL if none may.
const Program *remote_close(Remote *remote);
