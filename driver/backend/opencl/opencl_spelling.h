// Gets numbers and types out of an OpenCL compiler without a launch. They are encoded in the
// required work-group sizes of empty kernels that are added to the source.
#pragma once

#include "backend/opencl/opencl_state.h"

// Answers are read in the order of the questions. A zeroed Speller is ready to use.
typedef struct Speller {
    Buf source;         // to add
    size_t asked, read; // counts of kernels
    const OpenClState *opencl;
    cl_program built; // with that source
    bool is_broken;   // an answer was missing
} Speller;

// A constant expression below 2^24.
void opencl_ask_number(Speller *speller, const char *expression);
size_t opencl_read_number(Speller *speller);
// The type with this name.
void opencl_ask_type(Arena *arena, Speller *speller, const char *name);
// A scalar, a vector, a struct or a pointer, without a size; otherwise an opaque type.
Type *opencl_read_type(Arena *arena, Speller *speller);
// Defines a name for the type of an lvalue, or of its elements if it is an array, and gives that.
const char *opencl_name_element(Arena *arena, Speller *speller, const char *lvalue);
