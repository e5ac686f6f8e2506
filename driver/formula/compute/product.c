#include "formula/compute/product.h"

#include "base/rounding.h"
#include "formula/compute/layout.h"

#include <math.h>

enum { DEEPEST_STRETCH = 256 };

// The rows or the columns, which are cut into panels of a tile's size.
typedef struct Side {
    Axes axes;
    size_t count, panel, panels;
} Side;

typedef struct Multiplication {
    Evaluator *evaluator;
    const Node *reduction;
    ProductState *state;
    Side sides[2];
    size_t batches, depth;
    Cell *sums; // tile after tile, by batch, panel of columns and panel of rows
} Multiplication;

static Side side_of(const Evaluator *evaluator, Axes axes, size_t panel) {
    size_t count = evaluator_volume(evaluator, axes);
    return (Side){axes, count, panel, divide_up(count, panel)};
}

static const Cell *offsets_of(Evaluator *evaluator, Cells *cells, Axes axes, Axes within) {
    Cell *offsets = evaluator_reserve(evaluator, cells, evaluator_volume(evaluator, axes));
    layout_offsets(evaluator, offsets, axes, within);
    return offsets;
}

static inline __attribute__((always_inline)) void
copy_panel(Cell *out, const Cell *in, size_t panel, size_t depth, size_t width) {
    for (size_t step = 0; step < depth; step++)
        memcpy(out + step * panel, in + step * width, panel * sizeof(Cell));
}

// Cells that are not needed become 0, and so do those past the side's end.
static void pack_panel(Cell *out, const Cell *values, const Cell *need, const Cell *offsets,
                       size_t count, size_t panel, size_t depth, size_t width) {
    if (!need && count == panel && offsets[count - 1].bits - offsets[0].bits == count - 1) {
        const Cell *first = values + offsets[0].bits;
        if (panel == TILE_ROWS)
            copy_panel(out, first, TILE_ROWS, depth, width);
        else if (panel == 8)
            copy_panel(out, first, 8, depth, width);
        else
            copy_panel(out, first, panel, depth, width);
        return;
    }
    for (size_t step = 0; step < depth; step++) {
        for (size_t at = 0; at < panel; at++) {
            size_t from = at < count ? step * width + offsets[at].bits : 0;
            out[step * panel + at] = at < count && is_needed(need, from) ? values[from] : (Cell){0};
        }
    }
}

// Computes a factor, and lays it out as tiles read it. Gives the number of cells, or 0 on failure.
static size_t pack_factor(const Multiplication *work, int factor) {
    Evaluator *evaluator = work->evaluator;
    ProductState *state = work->state;
    const Product *product = work->reduction->product;
    Supply *supply = &state->supplies[factor];
    const Cell *values = supply_take(evaluator, supply);
    if (!values)
        return 0;
    const Side side = work->sides[product->form.by_columns[factor]];
    Axes within = side.axes | product->batches;
    const Cell *across = offsets_of(evaluator, &state->across, side.axes, within);
    const Cell *batches = offsets_of(evaluator, &state->batches, product->batches, within);
    size_t cells = work->batches * side.panels * side.panel * work->depth;
    Cell *out = evaluator_reserve(evaluator, &state->packed[factor], cells);
    for (size_t batch = 0; batch < work->batches; batch++) {
        size_t start = batches[batch].bits;
        for (size_t at = 0; at < side.count; at += side.panel, out += side.panel * work->depth)
            pack_panel(out, values + start, supply->need ? supply->need + start : NULL, across + at,
                       side.count - at < side.panel ? side.count - at : side.panel, side.panel,
                       work->depth, supply->width);
    }
    return cells;
}

static double largest_of(const Cell *cells, size_t count) {
    uint64_t largest = 0;
    for (size_t at = 0; at < count; at++)
        largest = cells[at].bits << 1 > largest ? cells[at].bits << 1 : largest;
    return (Cell){.bits = largest >> 1}.real;
}

static void multiply_tiles(const Multiplication *work) {
    const Side rows = work->sides[0], columns = work->sides[1];
    Tile tile = work->reduction->product->form;
    tile.depth = work->depth;
    tile.sums = work->sums;
    for (size_t batch = 0; batch < work->batches; batch++) {
        for (size_t column = 0; column < columns.panels; column++) {
            for (size_t row = 0; row < rows.panels; row++) {
                size_t starts[] = {(batch * rows.panels + row) * rows.panel,
                                   (batch * columns.panels + column) * columns.panel};
                for (int i = 0; i < tile.factor_count; i++)
                    tile.factors[i] =
                        work->state->packed[i].items + starts[tile.by_columns[i]] * tile.depth;
                work->evaluator->vectors->multiply(&tile);
                tile.sums += rows.panel * columns.panel;
            }
        }
    }
}

static void unpack(const Multiplication *work, Cell *out) {
    Evaluator *evaluator = work->evaluator;
    ProductState *state = work->state;
    const Side rows = work->sides[0], columns = work->sides[1];
    Axes within = work->reduction->axes;
    const Cell *of_rows = offsets_of(evaluator, &state->across, rows.axes, within);
    const Cell *of_columns = offsets_of(evaluator, &state->others, columns.axes, within);
    const Cell *of_batches =
        offsets_of(evaluator, &state->batches, work->reduction->product->batches, within);
    const Cell *sums = work->sums;
    for (size_t batch = 0; batch < work->batches; batch++) {
        for (size_t first = 0; first < columns.count; first += columns.panel) {
            size_t count =
                columns.count - first < columns.panel ? columns.count - first : columns.panel;
            const Cell *offsets = of_columns + first;
            bool is_dense = count == 8 && offsets[7].bits - offsets[0].bits == 7;
            for (size_t row = 0; row < rows.count; row++) {
                Cell *start = out + of_batches[batch].bits + of_rows[row].bits;
                const Cell *line = sums + row * columns.panel;
                if (is_dense)
                    memcpy(start + offsets[0].bits, line, 8 * sizeof(Cell));
                for (size_t at = 0; !is_dense && at < count; at++)
                    start[offsets[at].bits] = line[at];
            }
            sums += rows.panels * rows.panel * columns.panel;
        }
    }
}

// Integers are multiplied as reals, which is exact while no sum can reach 2^51.
static bool add_stretches(Multiplication *work, uint64_t length) {
    Evaluator *evaluator = work->evaluator;
    const Node *reduction = work->reduction;
    size_t longer = work->sides[work->sides[1].count > work->sides[0].count].count;
    size_t most = evaluator->room / 2 / (work->batches * longer);
    most = most < 1 ? 1 : most > DEEPEST_STRETCH ? DEEPEST_STRETCH : most;
    double bound = 0;
    for (uint64_t done = 0; done < length; done += work->depth) {
        work->depth = length - done < most ? length - done : most;
        evaluator_set_stretch(evaluator, reduction->variable, done, work->depth);
        double growth = scalar_is_real(reduction->type) ? 0 : (double)work->depth;
        for (int i = 0; i < reduction->product->form.factor_count; i++) {
            size_t cells = pack_factor(work, i);
            if (!cells)
                return false;
            if (growth > 0)
                growth *= largest_of(work->state->packed[i].items, cells);
        }
        bound += growth;
        if (bound >= 0x1p51)
            return false;
        multiply_tiles(work);
    }
    return true;
}

bool product_compute(Evaluator *evaluator, const Node *reduction, const Lengths *lengths,
                     ProductState *state, Cell *out) {
    const Product *product = reduction->product;
    Multiplication work = {evaluator,
                           reduction,
                           state,
                           {side_of(evaluator, product->rows, TILE_ROWS),
                            side_of(evaluator, product->columns, evaluator->vectors->tile_columns)},
                           evaluator_volume(evaluator, product->batches)};
    size_t count = evaluator_volume(evaluator, reduction->axes), padded = work.batches;
    for (int side = 0; side < 2; side++)
        padded *= work.sides[side].panels * work.sides[side].panel;
    if (padded > 8 * count ||
        !computation_add_terms(evaluator->computation, reduction,
                               (double)count * (double)lengths->longest * PRODUCT_TERM_WEIGHT))
        return false;
    for (int i = 0; i < product->form.factor_count; i++)
        supply_start(evaluator, &state->supplies[i], reduction, lengths, product->factors[i]);
    work.sums =
        memset(evaluator_reserve(evaluator, &state->sums, padded), 0, padded * sizeof(Cell));
    if (!add_stretches(&work, lengths->longest))
        return false;
    unpack(&work, out);
    if (!scalar_is_real(reduction->type))
        return evaluator->vectors->encode(SCALAR_DOUBLE, SCALAR_LONG, false, out, out, count);
    // A zero that stands in for a missing term changes the sum only where it meets an infinity or a
    // NaN. That gives a NaN, and the sum is then computed term by term.
    return !product->adds_zeros || !evaluator->vectors->has_nan(out, count);
}
