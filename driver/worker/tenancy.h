// A task's programs in a device's worker. They are loaded, and the card is taken, only when the
// script needs the device. After the script has given the card back, they are loaded again, perhaps
// in another worker.
#pragma once

#include "compile/program.h"
#include "worker/calls.h"
#include "worker/loan.h"

// What a slot holds in place of a worker's kernel.
typedef struct KernelHandle {
    Handle handle;
    size_t build;
} KernelHandle;

typedef struct KnownShader {
    size_t build;
    const char *name;
    const Shader *shader;
} KnownShader;

typedef struct Tenancy {
    Loan *loan;
    const Task *task;
    const Program *given; // one for each build; a worker compiles those that have no binary
    Program *programs;    // the same as they were loaded, without binaries; NULL until then
    KernelInfo **infos;   // for each build, those of its program's kernels
    bool is_loaded;       // the loan's worker has the task
    bool is_reloaded;     // and each build there waits for a CALL_LOAD
    bool has_compiled;    // no other worker could load the programs without compiling them again
    bool has_news;        // the worker compiled a program that may be cached
    // Set when taking the card or loading the programs has failed. Nothing is tried after that.
    Ending ending;
    const char *reason;
    VEC(KnownShader) shaders;
} Tenancy;

// The shader of that name, or NULL. It needs no worker.
const Shader *tenancy_shader(Tenancy *tenancy, size_t build, const char *name);
// Makes sure that the card is held, and that a worker there has the task loaded.
Ending tenancy_enter(Tenancy *tenancy);
// Whether the worker stays with this task while the card is given back.
bool tenancy_keeps_worker(const Tenancy *tenancy);
// Gives back the card, once the worker has had its last calls.
void tenancy_leave(Tenancy *tenancy, Parting parting);
