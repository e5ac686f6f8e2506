// Programs in SPIR-V, on the devices that take it.
#pragma once

#include "backend/session.h"

// As Backend.load.
Ending opencl_spirv_load(Session *session, const KernelBuild *build, Program *program, Str *log);
