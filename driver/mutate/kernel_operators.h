// The operators for what only kernels have: barriers, fences, atomics, index built-ins and lanes.
#pragma once

#include "mutate/sites.h"

// Reports the changes to one node, but not to its parts.
void kernel_operators_mutate(Mutator *mutator, const Node *node);
// Reports the changes to parameters such as `uint3 id : SV_DispatchThreadID`.
void kernel_operators_mutate_head(Mutator *mutator, const Function *function);
