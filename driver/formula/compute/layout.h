// Copies between the dense cells of a box and arrays that have a step for each variable.
#pragma once

#include "formula/compute/evaluator.h"

// Where the points of a box lie in an array. The steps count items, and may be 0 or negative.
typedef struct Strided {
    char *first; // the item of the box's first point
    size_t size; // of an item: 1, 2, 4 or 8
    Axes axes;   // the variables that have a step
    const uint64_t *steps;
} Strided;

// In all of these, the dense side is an array over `axes`.

// Fills the cells with items, whose other bytes become 0.
void layout_gather(const Evaluator *evaluator, Cell *out, Axes axes, Strided from);
void layout_scatter(const Evaluator *evaluator, Strided to, const Cell *in, Axes axes);
// Fills the cells with `first`, plus each of the `stepped` variables' steps from the box's start.
void layout_count(const Evaluator *evaluator, Cell *out, Axes axes, uint64_t first, Axes stepped,
                  const uint64_t *steps);
// Fills the cells with where each point lies in an array over `within`.
void layout_offsets(const Evaluator *evaluator, Cell *out, Axes axes, Axes within);
// Repeats an array over `fewer` axes.
void layout_spread(const Evaluator *evaluator, Cell *out, Axes axes, const Cell *in, Axes fewer);
// The reverse of layout_spread: each cell of `out` gets the greatest of the cells that it covers.
void layout_project(const Evaluator *evaluator, Cell *out, Axes fewer, const Cell *in, Axes axes);
