// The real types of parameters that OpenCL reports by a typedef's, an enum's or a struct's name.
// Some drivers take any size for those. The compiler is made to spell each type as numbers, in the
// required work-group sizes of empty kernels that are added to the source.
#pragma once

#include "backend/opencl/opencl_state.h"

// The names of the program's by-value parameters that are not known types.
Words opencl_typedefs_find(Arena *arena, const Program *program);
// Appends the empty kernels.
void opencl_typedefs_add_probes(Buf *source, Words names);
// Reads them from `probed`, which was built with those, and gives the parameters their types.
void opencl_typedefs_resolve(Arena *arena, const OpenClState *opencl, cl_program probed,
                             Words names, Program *program);
