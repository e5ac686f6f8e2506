// How many terms each cell of a reduction has, and so which cells of its term are needed.
#pragma once

#include "formula/compute/evaluator.h"

typedef struct Lengths {
    uint64_t shortest, longest; // among the needed cells
    const Cell *each;           // 0 where not needed; NULL if all are needed and equal
    Cells storage;
} Lengths;

// Supplies a reduction's term, or one factor of it, a stretch of the reduction's variable at a
// time.
typedef struct Supply {
    const Node *node;
    int variable;
    size_t width;     // its cells for each term
    uint64_t least;   // up to this many terms, every cell is needed
    Cells limits;     // for each cell, how many terms it is needed for
    const Cell *need; // in the latest stretch
    Cells storage;
} Supply;

bool lengths_measure(Evaluator *evaluator, const Node *reduction, const Cell *need,
                     Lengths *lengths);
void supply_start(Evaluator *evaluator, Supply *supply, const Node *reduction,
                  const Lengths *lengths, const Node *node);
// The values for the variable's present stretch, or NULL on failure.
const Cell *supply_take(Evaluator *evaluator, Supply *supply);
