// What a test's launch scripts found and did, as part of its result. It is bounded, and its values
// are text, so that a report needs to know nothing of the types of buffers.
#pragma once

#include "base/bounds.h"
#include "base/words.h"
#include "model/sanitize.h"

// One number for each dimension of a buffer.
typedef struct Indices {
    size_t count;
    size_t items[MAX_RANK];
} Indices;

typedef struct WrongValue {
    Indices at;
    const char *got; // NULL if the kernel did not write it
    const char *wanted;
} WrongValue;

// An EXPECT that failed.
typedef struct FailedExpect {
    int line;
    const char *buffer, *type;
    const char *combination; // "M=33, N=65", or NULL
    size_t checked, differing, unwritten;
    Indices shape;
    Indices box_from, box_to; // hold all differences, `to` left out; empty for one dimension
    VEC(WrongValue) first;
    WrongValue worst; // no `wanted` if it is not known
    // Where it differs, as in MismatchMap. Each row has a hexadecimal digit for each cell: 0 if
    // nothing in it differs, up to f if all does.
    Words map;
    size_t cell_rows, cell_columns;
} FailedExpect;

typedef struct LaunchDetails {
    // Of the last launch that failed. The lists hold the first few of their counts.
    VEC(FailedExpect) mismatches;
    Words failed_combinations;
    size_t mismatch_count, failed_combination_count;
    const char *saved; // the folder that --save-buffers filled for it, or NULL

    Words updated;              // the files that --update-golden wrote, in any launch
    SanitizerFindings findings; // in any launch, or in a program that %{run} started
} LaunchDetails;

LaunchDetails launch_details_copy(Arena *arena, const LaunchDetails *details);
void launch_details_put(Buf *body, const LaunchDetails *details);
// Its text stays in the message.
LaunchDetails launch_details_take(Arena *arena, Message *message);
