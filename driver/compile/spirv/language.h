// The languages whose compilers give SPIR-V.
#pragma once

#include "compile/recipe.h"

extern const SourceLanguage glsl_language, hlsl_language, slang_language, spvasm_language,
    spv_language;

// Fills in the kernels of a program from its binary. ENDED_FAILED if that is not SPIR-V.
Ending spirv_describe_program(Compilation *compilation, Program *program);
