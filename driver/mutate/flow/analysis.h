// Finds the code that the launched kernels can reach, and what a change to each part of it can do.
// The answer errs towards the higher risk: what cannot be followed counts as able to deadlock.
#pragma once

#include "mutate/flow/flow.h"

// Fills the vertices of the unit's nodes. `reached` is empty if the unit has none of the kernels.
Flow flow_analyse(Unit *unit, Words kernels, const LaunchScript *script);
