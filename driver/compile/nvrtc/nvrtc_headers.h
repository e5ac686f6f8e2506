// The headers that NVRTC is handed in memory, where they come before any file of the same name.
#pragma once

#include "compile/includes.h"

typedef struct CudaHeaders {
    Words names, texts;
} CudaHeaders;

// What kernels want of a C library, which NVRTC lacks; for each header of the toolkit that the
// build includes, a wrapper that keeps our macros from disturbing it; and the user's headers that
// start with a byte-order mark, without it.
CudaHeaders cuda_headers_make(Arena *arena, const KernelBuild *build, const Includes *includes,
                              Words toolkit_folders);
