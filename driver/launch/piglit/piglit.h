// piglit's OpenCL program tests: a `.cl` file with a `/*! ... !*/` block, or a `.program_test`.
#pragma once

#include "launch/model.h"

extern const ScriptFormat piglit_format;
