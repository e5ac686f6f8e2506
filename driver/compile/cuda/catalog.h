// Finds the kernels and variables of a binary by the names that a script gives them.
#pragma once

#include "compile/cuda/contents.h"

// The kernel with that symbol, or NULL.
const ProgramKernel *catalog_with_symbol(const CudaContents *contents, const char *symbol);
// The kernel with that symbol or C++ name. Unless exactly one matches, the result has a problem and
// no symbol. If the contents are incomplete, an unknown name is treated as a symbol, which the
// driver may know.
ProgramKernel catalog_find(Arena *arena, const CudaContents *contents, const char *name);
// Likewise a variable.
ProgramVariable catalog_find_variable(Arena *arena, const CudaContents *contents, const char *name);

// For a name that a compiler has refused: how to choose among its overloads.
const char *catalog_overload_hint(Arena *arena, const CudaContents *contents, const char *name);
// The kernel for which the name is most likely a typo, or NULL.
const char *catalog_nearest(Arena *arena, const CudaContents *contents, const char *name);
