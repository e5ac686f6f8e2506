// A compiler that is a command, as `compilers:` in lit.yml describes it.
#pragma once

#include "compile/compiler.h"

// An option that is added unless the command has one of some others already.
typedef struct DefaultOption {
    const char *word; // may hold places, as a word of the command does
    Words unless;
} DefaultOption;

typedef struct Recipe {
    Compiler compiler; // first, so that a described Compiler leads to its Recipe
    Words command;     // with places such as %{source}
    VEC(DefaultOption) defaults;
    bool is_cuda;       // its sources are CUDA C++, whose kernels have C++ names and types
    const char *advice; // for when the program is missing, or NULL
    Loc loc;            // of the command
} Recipe;

// All of them must be described ones.
void recipes_put(Buf *body, Compilers compilers);
Compilers recipes_take(Arena *arena, Message *message);
