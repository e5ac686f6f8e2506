// Finds what OpenCL does not report about a source's types: the type behind a parameter's typedef,
// enum or struct, for which some drivers accept any size, and the layout of structs. This takes a
// second build, since the typedefs' names are known only after the first.
#pragma once

#include "backend/opencl/opencl_state.h"

// Builds the source with a text after it. NULL if that does not compile.
typedef cl_program OpenClRebuild(void *context, Str added);

// Gives the program's parameters their types, and adds the structs that the build asks about.
void opencl_types_resolve(const Compilation *compilation, OpenClRebuild *rebuild, void *context,
                          Program *program);
