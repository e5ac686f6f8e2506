// The types of a CUDA kernel's parameters. A binary has little more than their sizes, so the
// compiler is made to encode the types as numbers, in the symbol of an empty template kernel.
#pragma once

#include "compile/program.h"

// Appends the templates that the expressions need. They go after the user's source.
void cuda_signature_add_templates(Buf *source);
// The template kernel that describes a kernel, which is given as a C++ expression.
const char *cuda_signature_expression(Arena *arena, const char *kernel);
// The types in the symbol of that template kernel, with their sizes.
Types cuda_signature_types(Arena *arena, const char *symbol);
// Adds what the kernel's own mangled symbol tells to parameters whose sizes are known.
void cuda_signature_refine(Arena *arena, ProgramKernel *kernel);
