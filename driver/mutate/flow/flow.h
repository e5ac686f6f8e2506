// Finds the code that the launched kernels can reach, and what a change to each part of it can do.
// The answer errs towards the higher risk: what cannot be followed counts as able to deadlock.
#pragma once

#include "mutate/flow/dependences.h"

typedef struct Flow {
    FlowGraph graph;
    Functions reached; // with their lambdas
    Variables globals; // those that they use
    Vertex race;       // whatever one thread writes and another may read
    // Threads may wait for each other in a way that a stray write or a race could upset.
    bool has_waits;
    bool is_unclear; // nothing can be vouched for
} Flow;

// Fills the vertices of the unit's nodes. `reached` is empty if the unit has none of the kernels.
Flow flow_analyse(Unit *unit, Words kernels, const LaunchScript *script);
// The highest risk of a change to that vertex.
MutantRisk flow_risk(const Flow *flow, Vertex vertex);
