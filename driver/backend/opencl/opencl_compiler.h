// OpenCL C through the compiler in the device's driver.
#pragma once

#include "compile/compiler.h"

extern const Compiler opencl_compiler;
