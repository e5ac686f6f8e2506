// What the analysis of a unit has found.
#pragma once

#include "mutate/flow/dependences.h"

typedef struct Flow {
    FlowGraph graph;
    Functions reached; // with their lambdas
    Variables globals; // those that they use
    Vertex race;       // whatever one thread writes and another may read
    // Threads may wait for each other in a way that a stray write or a race could upset.
    bool has_waits;
    const char *obstacle; // what cannot be followed, so that nothing is vouched for; or NULL
} Flow;

// The highest risk of a change to that vertex.
static inline MutantRisk flow_risk(const Flow *flow, Vertex vertex) {
    MutantRisk risk = flow->graph.vertices.items[vertex].risk;
    return flow->obstacle || (flow->has_waits && risk == RISK_STRAY) ? RISK_DEADLOCK : risk;
}
