// What it takes to compile and launch through one API. Only a session calls the functions.
#pragma once

#include "compile/includes.h"
#include "compile/program.h"

typedef struct Session Session;

// Who can compile a file for a device.
typedef enum Builder {
    BUILDER_TOOLKIT, // a compiler worker, on any machine
    BUILDER_DRIVER,  // a compiler worker, on a machine that has the device
    BUILDER_DEVICE,  // only the worker that runs it
} Builder;

// Each function gives ENDED_PASSED, or writes the cause to the session's Diag. ENDED_FAILED from
// `compile` or `load` means that the source is at fault, and the log says how.
typedef struct Backend {
    const char *name;
    size_t state_size;
    Builder (*builder)(const Device *device, const char *path);
    // Loads the compiler, and names its own folders of headers.
    Ending (*start_compiler)(Session *, const KernelBuild *build, Words *system_folders);
    // Gives the log, the kernels, and either the binary or the loaded program.
    Ending (*compile)(Session *, const KernelBuild *build, Includes *includes, Program *);
    // Fills Session.runtime. Called before every run; the device stays open from the first.
    Ending (*open)(Session *);
    Ending (*load)(Session *, const KernelBuild *build, Program *, Str *log);
    // Gives a loaded program its binary, if it can. NULL where `compile` does.
    void (*save)(Session *, Program *);
    void (*unload)(Session *, Program *);
} Backend;

extern const Backend cuda_backend, opencl_backend;

// NULL for a back end on which gpulit cannot launch kernels.
const Backend *backend_find(const char *name);
