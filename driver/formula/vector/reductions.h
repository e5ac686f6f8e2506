// The inner loops of reductions and of matrix products. The lanes of a vector always belong to
// different reductions, so each takes its terms in order whatever the width.
#pragma once

#include "formula/vector/simd.h"

typedef enum TermClass { CLASS_SIGNED, CLASS_UNSIGNED, CLASS_REAL } TermClass;

// A NaN beats any number, and the first NaN beats later ones.
STEP Mask is_better(TermClass class, bool wants_more, Bits term, Bits best) {
    Bits more = wants_more ? term : best, less = wants_more ? best : term;
    if (class == CLASS_REAL)
        return ~((Reals)more <= (Reals)less) & ~nan_lanes((Reals)best);
    return class == CLASS_UNSIGNED ? (Mask)(more > less) : (Integers)more > (Integers)less;
}

// The last columns go first: what they store past the end of a row is then overwritten.
STEP void fold_as(Fold fold, Reduction reduction, TermClass class) {
    bool wants_place = reduction == REDUCE_ARGMAX || reduction == REDUCE_ARGMIN;
    bool wants_more = reduction == REDUCE_MAX || reduction == REDUCE_ARGMAX;
    for (size_t strips = (fold.width + WIDTH - 1) / WIDTH; strips-- > 0;) {
        size_t column = strips * WIDTH;
        Bits value = load(fold.values + column);
        Bits place = wants_place ? load(fold.places + column) : value;
        // Lanes past the end would hold other rows' terms, whose products could be slow subnormals.
        Bits kept = (Bits)first_lanes(fold.width - column);
        for (size_t row = 0, at = column; row < fold.rows; row++, at += fold.width) {
            Bits term = load(fold.terms + at) & kept;
            if (reduction == REDUCE_SUM) {
                value = class == CLASS_REAL ? (Bits)((Reals)value + (Reals)term) : value + term;
            } else if (reduction == REDUCE_PROD) {
                value = class == CLASS_REAL ? (Bits)((Reals)value * (Reals)term) : value * term;
            } else {
                // In a narrow fold a branch is faster: it is seldom taken, and does not make each
                // row wait for the one before.
                Mask better = is_better(class, wants_more, term, value);
                if (fold.width >= WIDTH || __builtin_expect(any(better), false)) {
                    value = pick_bits(better, term, value);
                    place = pick_bits(better, all_bits(fold.first + row), place);
                }
            }
            if (fold.running)
                store(fold.running + at, wants_place ? place : value);
        }
        store(fold.values + column, value);
        if (wants_place)
            store(fold.places + column, place);
    }
}

STEP void fold_by_class(const Fold *fold, Reduction reduction) {
    if (scalar_is_real(fold->type))
        fold_as(*fold, reduction, CLASS_REAL);
    else if (fold->type == SCALAR_ULONG && reduction >= REDUCE_MAX)
        fold_as(*fold, reduction, CLASS_UNSIGNED);
    else
        fold_as(*fold, reduction, CLASS_SIGNED);
}

LOOP void fold_terms(const Fold *fold) {
    UNROLLED for (int reduction = 0; reduction < REDUCTION_COUNT; reduction++) {
        if (fold->reduction == (Reduction)reduction)
            fold_by_class(fold, (Reduction)reduction);
    }
}

enum { TILE_VECTORS = 2, TILE_COLUMNS = TILE_VECTORS * WIDTH };

STEP Reals factor_at(const Cell *factor, bool by_columns, size_t step, int row, int vector) {
    return by_columns ? (Reals)load(factor + step * TILE_COLUMNS + vector * WIDTH)
                      : all(factor[step * TILE_ROWS + row].real);
}

// All but `tile` are constants, so that each use becomes a loop that keeps its sums in registers.
STEP void multiply_as(const Tile *tile, int count, bool third_by_columns, bool fourth_by_columns,
                      bool fuses) {
    const Cell *const factors[] = {tile->factors[0], tile->factors[1], tile->factors[2],
                                   tile->factors[3]};
    Cell *out = tile->sums;
    Reals sums[TILE_ROWS * TILE_VECTORS];
    UNROLLED for (int at = 0; at < TILE_ROWS * TILE_VECTORS; at++) sums[at] =
        (Reals)load(out + at * WIDTH);
    for (size_t step = 0, depth = tile->depth; step < depth; step++) {
        UNROLLED for (int at = 0; at < TILE_ROWS * TILE_VECTORS; at++) {
            int row = at / TILE_VECTORS, vector = at % TILE_VECTORS;
            Reals first = factor_at(factors[0], false, step, row, vector);
            Reals second = factor_at(factors[1], true, step, row, vector), term = first * second;
            if (count > 2)
                term *= factor_at(factors[2], third_by_columns, step, row, vector);
            if (count > 3)
                term *= factor_at(factors[3], fourth_by_columns, step, row, vector);
#ifdef FUSED
            sums[at] = fuses ? (Reals)FUSED(first, second, sums[at]) : sums[at] + term;
#else
            (void)fuses;
            sums[at] += term;
#endif
        }
    }
    UNROLLED for (int at = 0; at < TILE_ROWS * TILE_VECTORS; at++)
        store(out + at * WIDTH, (Bits)sums[at]);
}

LOOP void multiply_tile(const Tile *tile) {
    bool third = tile->by_columns[2], fourth = tile->by_columns[3];
    if (tile->factor_count == 2 && tile->is_exact)
        multiply_as(tile, 2, false, false, true);
    else if (tile->factor_count == 2)
        multiply_as(tile, 2, false, false, false);
    else if (tile->factor_count == 3 && third)
        multiply_as(tile, 3, true, false, false);
    else if (tile->factor_count == 3)
        multiply_as(tile, 3, false, false, false);
    else if (third && fourth)
        multiply_as(tile, 4, true, true, false);
    else if (third)
        multiply_as(tile, 4, true, false, false);
    else if (fourth)
        multiply_as(tile, 4, false, true, false);
    else
        multiply_as(tile, 4, false, false, false);
}

LOOP size_t mask_lanes(Cell *out, const Cell *need, const Cell *condition, bool truth,
                       size_t count) {
    Bits ones = {0};
    for (size_t at = 0; at < count; at += WIDTH) {
        Bits on = ((Bits)(load(condition + at) == 0) & 1) ^ (uint64_t)truth;
        if (need)
            on &= ~(Bits)(load(need + at) == 0);
        store(out + at, on);
        ones += on & (Bits)first_lanes(count - at);
    }
    size_t sum = 0;
    UNROLLED for (int lane = 0; lane < WIDTH; lane++) sum += ones[lane];
    return sum;
}
