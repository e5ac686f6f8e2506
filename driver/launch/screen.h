// Fast comparisons of two dense arrays of one type, on all spare cores.
#pragma once

#include "base/arena.h"
#include "launch/tolerance.h"

enum { SCREEN_PIECE = 1 << 16 };

typedef struct Screening {
    Scalar type;
    const char *got, *wanted;
    size_t count;
    Tolerance tolerance;
    bool poisoned; // `got` may hold `poison`
    uint64_t poison;
} Screening;

// For each SCREEN_PIECE elements, whether all of them surely pass. A piece with poison, a NaN or an
// infinity does not, and is left to compare_accepts.
const bool *screen_pieces(Arena *arena, const Screening *screening);

// Sums over the elements at which both arrays are finite. They are the same for any number of
// threads.
typedef struct SquareSums {
    double errors, wanted;
    double scale; // what each value was multiplied by
} SquareSums;
SquareSums screen_sum_squares(Arena *arena, const Screening *screening);
