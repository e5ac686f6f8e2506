// An environment: NAME=value entries. Changes make a new list, so a copy by value is safe.
#pragma once

#include "base/words.h"

// The variables that name a folder for temporary files.
#define ENV_TEMP_NAMES WORDS("TMPDIR", "TMP", "TEMP", "TEMPDIR")

typedef struct Env {
    Words entries;
} Env;

// This process's own.
Env env_of_process(void);
// The value, or NULL.
const char *env_get(Env env, const char *name);
void env_set(Arena *arena, Env *env, const char *name, const char *value);
// Sets from an entry, NAME=value, which is not copied.
void env_put(Arena *arena, Env *env, const char *entry);
void env_unset(Arena *arena, Env *env, const char *name);
// Undoes gpulit's own change of TMPDIR and its like. Each of ENV_TEMP_NAMES that has the same value
// in `env` as in this process gets its value from `original`. An empty `original` changes nothing.
Env env_with_temp_of(Arena *arena, Env env, Env original);
