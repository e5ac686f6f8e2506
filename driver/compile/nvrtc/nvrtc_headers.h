// The headers that NVRTC is handed in memory, where they come before any file of the same name.
#pragma once

#include "compile/includes.h"

typedef struct CudaHeaders {
    Words names, texts;
} CudaHeaders;

// Makes three kinds of header: the parts of a C library that kernels use, which NVRTC lacks; a
// wrapper for each toolkit header that the build includes, which hides our macros from it; and a
// copy of each user's header that starts with a byte-order mark, without the mark.
CudaHeaders cuda_headers_make(Arena *arena, const KernelBuild *build, const Includes *includes,
                              Words toolkit_folders);

// The #include lines of the toolkit's and the C library's headers that come before anything else in
// the source, or in the user's headers that it starts with. Having them first changes nothing.
Str cuda_headers_leading(Arena *arena, const KernelBuild *build, const Includes *includes,
                         const CudaHeaders *headers);
