// Translates CMake's regular expressions, which have no classes, counts or escapes such as `\d`.
#pragma once

#include "base/regex.h"

// NULL after a diagnostic.
Regex *ctest_pattern_compile(Arena *arena, Clause pattern, Diag *diag);
