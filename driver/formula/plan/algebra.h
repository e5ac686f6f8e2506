// Adds operations to a graph, and turns the arithmetic of indices into steps along variables.
#pragma once

#include "formula/plan/graph.h"

// `first`, plus the step of each variable of `axes` times that variable.
Node *algebra_linear(Graph *graph, uint64_t first, Axes axes, const uint64_t *steps);
// `type` is the operands' common type. If a division would become linear once the region is split,
// this puts that split in `wish`. Otherwise `wish` is left alone.
Node *algebra_operate(Graph *graph, const Operation *operation, Scalar type, Node *const *operands,
                      Split *wish);
// An operation on two signed integers.
Node *algebra_combine(Graph *graph, Node *left, Algebra algebra, Node *right);
