// Which values depend on which, and so what a change to one of them can do. A vertex stands for an
// expression, a variable or a whole buffer. The order of statements plays no part.
#pragma once

#include "mutate/read/ast.h"
#include "mutate/request.h"

typedef enum LinkKind {
    LINK_AFFECTS, // `to` depends on `from`
    LINK_COPIES,  // and it may point wherever `from` does
    LINK_POINTS,  // `from` may point to `to`
    LINK_LOADS,   // `to` is read from wherever `from` points
    LINK_STORES,  // `from` is written to wherever `to` points
} LinkKind;

typedef struct Link {
    LinkKind kind;
    Vertex from, to;
} Link;

// The least predictable thing that a value depends on.
typedef enum Provenance {
    PROVENANCE_OWN,
    PROVENANCE_MEMORY,
    PROVENANCE_THREADS, // an atomic or a volatile read, and so what other threads do
} Provenance;

typedef struct VertexFacts {
    MutantRisk risk;
    Provenance provenance;
    Provenance waits_at; // if it says whether a loop goes on: what would make that a spin loop
    bool is_memory;      // a pointer may lead to it
} VertexFacts;

typedef struct FlowGraph {
    Arena *arena;
    VEC(VertexFacts) vertices;
    VEC(Link) links;
    bool has_spin_loop; // known once it is solved
} FlowGraph;

Vertex graph_vertex(FlowGraph *graph);
// Does nothing if either vertex is 0.
void graph_link(FlowGraph *graph, Vertex from, LinkKind kind, Vertex to);
// A change to this vertex is at least so risky.
void graph_warn(FlowGraph *graph, Vertex vertex, MutantRisk risk);
void graph_mark(FlowGraph *graph, Vertex vertex, Provenance provenance);
// Follows the pointers, and gives each vertex the highest risk of all that depend on it. False if
// the graph is too tangled for that.
bool graph_solve(FlowGraph *graph);
