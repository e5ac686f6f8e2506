// Compiles CUDA C++ so that the kernels and variables that a script names are in the binary, with
// known symbols and types. A name that is not a kernel is reported as the script's mistake, never
// as a compile error.
#pragma once

#include "compile/compiler.h"

// One run of a compiler.
typedef struct CudaRun {
    Str added;         // follows the source
    Words expressions; // in C++, for kernels and for the addresses of variables
    // What it gives.
    Str binary, log;
    Words symbols; // one for each expression, or NULL where it stands for no symbol
} CudaRun;

// Ends as Compiler.compile does.
typedef Ending CudaRunner(void *context, CudaRun *run);

// Calls `runner` once, or a few more times to sort out who is at fault.
Ending cuda_kernels_compile(Compilation *compilation, CudaRunner *runner, void *context,
                            Program *program);
