// Runs compile-and-link commands through the cache, by watching what they read and write. This is
// done in a slot's process.
#pragma once

#include "cache/inputs.h"
#include "os/process.h"

// As process_run, through the cache. A hit restores the command's files and replays its output.
// Only a command that succeeds is kept. With $GPULIT_CACHE_EXPLAIN set in this process, a line on
// the command's standard error says what the cache did, and why. The files that it reads become
// evidence (see cache/evidence.h), so it is watched even without a cache.
bool cache_run_command(Cache *cache, Arena *arena, Spawn spawn, double deadline, Ran *ran,
                       bool *hit, Diag *diag);

// What the cache knows of a command that has run through it.
typedef struct CommandTrace {
    bool hit;
    bool is_kept;    // its result depends on its inputs alone
    Inputs inputs;   // if it is kept
    Str explanation; // the lines for $GPULIT_CACHE_EXPLAIN, or nothing
} CommandTrace;

// The same, with the explanation left out of the standard error.
bool cache_trace_command(Cache *cache, Arena *arena, Spawn spawn, double deadline, Ran *ran,
                         CommandTrace *trace, Diag *diag);
// Whether the cache is to say what it does.
bool cache_explains(const Cache *cache);
