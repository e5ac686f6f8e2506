// The exact types of a CUDA kernel's parameters. The driver knows only their sizes, so the compiler
// is made to spell them as numbers, in the lowered name of an empty template kernel.
#pragma once

#include "compile/program.h"

// Appends the templates that the expressions need. They go after the user's source.
void cuda_signature_add_templates(Buf *source);
// The name expression that describes a kernel.
const char *cuda_signature_expression(Arena *arena, const char *kernel);
// Fills in the parameters from that expression's lowered name.
void cuda_signature_read(Arena *arena, const char *lowered, ProgramKernel *kernel);
