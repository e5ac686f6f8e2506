// Caches a task's programs, keyed by their code without comments. So editing a test's directives
// does not recompile it. Runs in a slot.
#pragma once

#include "compile/compiler.h"
#include "compile/survey.h"

typedef struct ProgramCache {
    Arena *arena;
    Cache *cache; // NULL if this task's programs are not kept
    const Task *task;
    Words compiler_words;
    Words variable_words; // the options in the environment
    bool reads_c;         // or else all of the source counts, and `source` is empty
    Tokens source;
    Hash common;    // of all that the builds share
    Survey *survey; // made for the first program that is stored
    Diag *notes;
} ProgramCache;

// For those of the task's builds that have the same source as `first`.
ProgramCache program_cache_open(Arena *arena, const Compiler *compiler, const Task *task,
                                const KernelBuild *first, Env env, Diag *notes);
// False unless the cache has the task's build with that index, and its inputs are unchanged.
bool program_cache_fetch(ProgramCache *programs, size_t build, Program *program);
// Does nothing with a program that has no inputs.
void program_cache_store(ProgramCache *programs, size_t build, const Program *program);
