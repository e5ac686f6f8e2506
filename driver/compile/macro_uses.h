// How the user's code uses a script's FOR names, which are macros there. Runs in a slot.
#pragma once

#include "compile/clashes.h"
#include "compile/compiler.h"

typedef struct MacroUses {
    Words unseen; // names that surely make no difference to a build
    Clashes clashes;
} MacroUses;

typedef struct MacroQuestion {
    const Compiler *compiler;
    const Task *task;  // its builds are not needed
    KernelBuild build; // its source, path and options
    Words names;
    Words values; // the words among the values of them all
    Env env;
} MacroQuestion;

// The answer for code with many headers is kept in the task's cache.
MacroUses macro_uses_find(Arena *arena, const MacroQuestion *question);
