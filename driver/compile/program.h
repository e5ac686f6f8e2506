// A compiled build, in the form that goes to a worker, into the cache and into a bundle.
#pragma once

#include "cache/inputs.h"
#include "compile/task.h"
#include "launch/runtime.h"

// The version of the format that program_put writes.
enum { PROGRAM_FORMAT = 3 };

// Binaries forget their parameters' types, so these are kept beside them.
typedef struct ProgramKernel {
    const char *name;    // as LAUNCH has it
    const char *symbol;  // in the binary; NULL if it has no such kernel
    const char *problem; // the compiler's explanation if there is no symbol, or NULL
    bool is_overloaded;  // it has no symbol since the name fits several kernels
    bool params_known;
    Types params;
    size_t required_local[3]; // the work-group that it demands, or zeros
} ProgramKernel;
typedef VEC(ProgramKernel) ProgramKernels;

typedef struct ProgramVariable {
    const char *name;    // as SYMBOL has it
    const char *symbol;  // in the binary; NULL if it has no such variable
    const char *problem; // why not, or NULL
} ProgramVariable;
typedef VEC(ProgramVariable) ProgramVariables;

// A zeroed Program is one that is not compiled yet.
typedef struct Program {
    Str binary;
    Str log; // the compiler's
    ProgramKernels kernels;
    ProgramVariables variables;
    VEC(SourceStruct) structs; // those that the build asked about, and the source has
    Inputs inputs;             // none if it cannot be cached
    void *loaded;              // the back end's handle, in the process that has one
} Program;

// The kernel of that name, or NULL.
const ProgramKernel *program_kernel(const Program *program, const char *name);
// The same, with an error that says why, if the program has no such kernel to launch.
const ProgramKernel *program_need_kernel(const Program *program, const char *name, Loc loc,
                                         Diag *diag);
// The symbol of a variable that the build names. NULL after an error that says why there is none.
const char *program_need_variable(const Program *program, const char *name, Loc loc, Diag *diag);
// NULL if the source has no such type, or its compiler cannot tell.
const SourceStruct *program_struct(const Program *program, const char *name);

void program_put(Buf *body, const Program *program);
Program program_take(Arena *arena, Message *message);
// The same for an earlier format, which bundles may hold.
Program program_take_format(Arena *arena, Message *message, int format);
