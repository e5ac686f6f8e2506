// The combinations of a script's FOR values on one device, and the builds that they need.
#pragma once

#include "formula/scope.h"
#include "launch/model.h"

typedef struct Combination {
    Bindings bindings;
    size_t first_build, build_count;
} Combination;

typedef struct Combinations {
    VEC(Combination) all;
    KernelBuilds builds;
} Combinations;

// ENDED_SELF_SKIPPED, with a reason, if a FOR is empty or a piglit test does not suit the device.
Ending combinations_make(Arena *arena, const LaunchScript *script, const Device *device,
                         Combinations *combinations, const char **reason, Diag *diag);
// The index of the build that serves a launch in the scope's combination.
bool combinations_find_build(const Combinations *combinations, const Combination *combination,
                             Scope *scope, const LaunchPlan *launch, size_t *build);
// "N=8, T=float"
const char *combination_describe(Arena *arena, Bindings bindings);
