// What a test's launch scripts found and did, as part of its result. Its size is limited, and its
// values are text, so that reports need not know the types of buffers.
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
    // The box that holds all differences, excluding `to`; empty for one dimension.
    Indices box_from, box_to;
    VEC(WrongValue) first;
    WrongValue worst; // no `wanted` if it is not known
    // Where the buffer differs, as in MismatchMap. Each row has a hexadecimal digit for each cell:
    // 0 if nothing in the cell differs, up to f if everything does.
    Words map;
    size_t cell_rows, cell_columns;
} FailedExpect;

typedef struct LaunchDetails {
    // These describe the last launch that failed. The lists hold only the first few items, and the
    // counts are the totals.
    VEC(FailedExpect) mismatches;
    Words failed_combinations;
    size_t mismatch_count, failed_combination_count;
    const char *saved; // the folder that --save-buffers filled for it, or NULL

    Words updated;              // the files that --update-golden wrote, in any launch
    SanitizerFindings findings; // in any launch, or in a program that %{run} started
} LaunchDetails;

LaunchDetails launch_details_copy(Arena *arena, const LaunchDetails *details);
void launch_details_put(Buf *body, const LaunchDetails *details);
// The result's text points into the message.
LaunchDetails launch_details_take(Arena *arena, Message *message);
