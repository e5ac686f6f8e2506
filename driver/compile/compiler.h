// A compiler takes sources with certain suffixes, and gives a program in one format with its
// kernels' signatures. It is not a back end: any back end that loads the format can use it.
#pragma once

#include "compile/includes.h"
#include "compile/libraries.h"
#include "compile/program.h"
#include "model/config.h"
#include "model/verdict.h"

// Which process can run a compiler.
typedef enum CompilerPlace {
    COMPILES_IN_SLOT,   // it loads no vendor's library
    COMPILES_IN_WORKER, // on any machine
    COMPILES_IN_DRIVER, // in a worker that has the device open
} CompilerPlace;

// The state of one build while a compiler works on it.
typedef struct Compilation {
    Arena *arena;
    const Task *task;
    const KernelBuild *build;
    Diag *diag;
    const char *reason; // the compiler sets it, as Ending describes
    const char *advice; // set with ENDED_FAILED, if the compiler knows what would help
    int signal;         // set if a signal ended the compiler

    // In a worker.
    Libraries *libraries;   // whose arena lasts as long as the worker
    void *state;            // the compiler's own, which starts zeroed and lasts as long
    struct Session *driver; // for COMPILES_IN_DRIVER
    Includes includes;      // found between `start` and `compile`

    // In a slot.
    Cache *cache;
    Env env;
    double deadline;
    const char *scratch; // paths that begin with this are free for it to use
    Diag *notes;         // for warnings that are shown whatever the verdict
} Compilation;

// Each function gives ENDED_PASSED, or writes the cause to the Diag. ENDED_FAILED means that the
// source is at fault, and then the program's log says how.
typedef struct Compiler Compiler;
struct Compiler {
    const char *name;
    Words suffixes;
    Format format;
    CompilerPlace place;
    bool takes_prebuilt;     // its sources are programs already
    bool shows_macros;       // its own headers see the FOR values
    const char *line_option; // adds line information, for a sanitizer; or NULL
    size_t state_size;
    // In a worker: loads the compiler, and names its own folders of headers.
    Ending (*start)(Compilation *, Words *system_folders);
    // Gives the log, the kernels, and either the binary or, in a driver, the loaded program.
    Ending (*compile)(const Compiler *, Compilation *, Program *);
};

// Compiles, and writes any error to the Diag, with the log. A program that may be cached gets
// inputs.
Ending compiler_run(const Compiler *compiler, Compilation *compilation, Program *program);
// Unless it passed, writes a compiler's or a loader's log to the Diag, with an error for
// ENDED_FAILED. That becomes ENDED_TOOL_MISSING where the log says that the compiler does not know
// the device.
Ending compiler_report(Compilation *compilation, Str log, Ending ending);
// Reports that no source could be built for the device: "NVRTC cannot build for sm_60".
Ending compiler_refuse_device(Compilation *compilation, const char *reason, const char *advice);
