// Steps for the nodes in which each cell depends only on the same cell of the operands.
#pragma once

#include "formula/compute/evaluator.h"

Step compute_linear, compute_spread, compute_cast, compute_bits, compute_operation, compute_choice;

// A linear node's value at the first point of the box.
uint64_t linear_at_start(const Evaluator *evaluator, const Node *linear);
// Converts each needed cell to the bits of a `to`, as number_cast or number_encode does. Returns
// the index of the first that cannot be converted, or `count`.
size_t cells_encode(const Evaluator *evaluator, Scalar from, Scalar to, bool truncates, Cell *out,
                    const Cell *in, const Cell *need, size_t count);
