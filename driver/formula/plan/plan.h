// How an expression is to be computed over one region.
#pragma once

#include "formula/plan/graph.h"
#include "formula/term.h"

// A term of a matrix product takes about this share of the time that another takes.
#define PRODUCT_TERM_WEIGHT (1.0 / 16)

typedef struct FormulaPlan {
    const Region *region;
    Scalar type;      // of the expression
    const Node *root; // over all the region's variables
    size_t node_count;
    double terms; // that its reductions are certain to compute
    Split wish;   // a split that would allow a better plan; period 0 if there is none
} FormulaPlan;

FormulaPlan formula_plan(Arena *arena, const Vectors *vectors, const Term *term,
                         const Region *region);
