// PTX, cubin, fatbin and SPIR-V files, which are loaded as they are. Runs in a slot.
#pragma once

#include "compile/compiler.h"

extern const Compiler prebuilt_ptx, prebuilt_cubin, prebuilt_fatbin, prebuilt_spv;

// Makes a program of such bytes, with what they tell of the kernels that the build launches.
Ending prebuilt_read(Compilation *compilation, Format format, Str bytes, Program *program);
