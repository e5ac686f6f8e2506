// A build as an OpenCL compiler takes it: one source, and all options in one text. No way of
// quoting a space works on every implementation, so options with one are passed by other means.
#pragma once

#include "compile/compiler.h"

// The options start with this.
#define OPENCL_ARGUMENT_INFO "-cl-kernel-arg-info"

typedef struct OpenClInput {
    const char *source, *options;
    const char *path;
    int lines_before; // how many lines we put before the user's first
    Map aliases;      // from a folder's alias to its real name
    // Variables would keep their values between loads, so its binary must not be reused.
    bool keeps_variables;
} OpenClInput;

// False, with the compilation's reason set, if the device has no such register file.
bool opencl_input_make(Compilation *compilation, OpenClInput *input);
// Whether the source or its headers seem to declare variables at program scope.
bool opencl_input_may_have_variables(const Compilation *compilation);
// Waits until no other process builds this file, where that matters. A descriptor to close, or -1.
int opencl_input_lock(const Task *task, const OpenClInput *input);
// The compiler's log, with the real names of the file and its folders.
Str opencl_input_restore(Arena *arena, const OpenClInput *input, Str log);
