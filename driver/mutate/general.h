// The operators that suit any program: arithmetic, comparisons, bounds, constants, statements and
// branches.
#pragma once

#include "mutate/sites.h"

// Reports the changes to one node, but not to its parts.
void general_mutate(Mutator *mutator, const Node *node);
