// Kernels' C++ names, as a LAUNCH writes them and as a mangled symbol holds them.
#pragma once

#include "base/words.h"

typedef struct Spelling {
    const char *name; // with its namespaces and template arguments
    bool has_params;
    Words params; // their types
} Spelling;

// `fill<4>`, or `fill<4>[float *, int]` for one of several overloads.
Spelling spelling_of_launch(Arena *arena, const char *text);
// A symbol that is not mangled is its own name, and has no parameters.
Spelling spelling_of_symbol(Arena *arena, const char *symbol);

// As a LAUNCH writes it.
const char *spelling_for_launch(Arena *arena, Spelling spelling);
// A C++ expression for the kernel.
const char *spelling_for_compiler(Arena *arena, Spelling spelling);
// A name or a type in a form that is the same for the usual ways of writing it. Without
// `qualified`, const and its like are left out.
const char *spelling_normal(Arena *arena, const char *text, bool qualified);
