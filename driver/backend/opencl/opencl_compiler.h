// OpenCL C through the compiler in the device's driver.
#pragma once

#include "backend/opencl/opencl_api.h"
#include "backend/session.h"

extern const Compiler opencl_compiler;

Str opencl_build_log(Session *session, cl_program handle);
