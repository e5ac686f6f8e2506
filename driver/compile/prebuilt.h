// PTX, cubin and fatbin files, which are loaded as they are. Runs in a slot.
#pragma once

#include "compile/compiler.h"

extern const Compiler prebuilt_ptx, prebuilt_cubin, prebuilt_fatbin;
