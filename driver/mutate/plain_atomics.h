// Code that does what an atomic does, but not in one step.
#pragma once

#include "mutate/sites.h"

// NULL if there is none that would compile.
const char *plain_atomic_for(const Mutator *mutator, const Node *call);
