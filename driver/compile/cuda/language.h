// CUDA C++ for a compiler that is a command. It compiles a file of ours, which includes the user's.
#pragma once

#include "compile/recipe.h"

extern const SourceLanguage cuda_language;
