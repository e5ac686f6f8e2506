// The macros that are defined at some point of a source, and their expansion.
#pragma once

#include "base/map.h"
#include "mutate/read/lexemes.h"

typedef struct Definition {
    Lexemes body;
    StrList parameters;
    bool is_function, is_variadic;
    bool is_removed;   // by #undef
    bool is_uncertain; // by a branch that the compiler may not take, so its value is unknown
    bool is_doubtful;  // and another definition could mean other effects, not just another number
    bool is_expanding;
} Definition;

typedef struct Definitions {
    Arena *arena;
    Map by_name;
    size_t arguments;    // how many have been numbered
    size_t work, depth;  // bounded, since a few lines can expand without end
    bool is_overwhelmed; // so the expansion is incomplete
    bool used_uncertain; // set whenever such a macro is replaced
} Definitions;

// Reads the lexemes after `#define`, from the name on.
Definition definition_read(Arena *arena, Lexemes line);
// NULL if it is not defined.
Definition *definitions_find(const Definitions *definitions, Str name);
// Appends `code` to `result`, with its macros replaced.
void definitions_expand(Definitions *definitions, Lexemes code, Lexemes *result);
