// Counts the elements that fail one EXPECT, and reports them.
#pragma once

#include "launch/execution.h"

typedef struct Differences {
    Execution *execution;
    Mismatch mismatch;
    double worst_excess;
    bool ranks_by_size; // the worst is the furthest off by value, and not in steps of the type
    uint32_t *cells;    // the differences in each cell of the map
} Differences;

Differences differences_begin(Execution *execution, const BufferView *view, size_t checked);
// Add the differences in the order of their indices.
void differences_add(Differences *found, Difference difference);
// Adds the mismatch to the launch's report, and fails the execution with `headline`; or, if that
// is NULL, with the count of differences. The differences follow it.
void differences_report(Differences *found, const char *headline);

// "2 (0x40000000)"
const char *differences_value_text(Arena *arena, Scalar type, uint64_t bits);
// "y[3][17]"
const char *differences_place_text(const Differences *found, size_t index);
