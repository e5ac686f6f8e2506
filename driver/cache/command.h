// Runs compile-and-link commands through the cache, by watching what they read and write. This is
// done in a slot's process.
#pragma once

#include "cache/store.h"
#include "os/process.h"

// As process_run. A hit restores the command's files and replays its output. Only a command that
// succeeds is kept. With $GPULIT_CACHE_EXPLAIN set in this process, a line on the command's
// standard error says what the cache did, and why. What it read becomes evidence (see
// cache/evidence.h), for which it is watched even with no cache.
bool cache_run_command(Cache *cache, Arena *arena, Spawn spawn, double deadline, Ran *ran,
                       bool *hit, Diag *diag);
