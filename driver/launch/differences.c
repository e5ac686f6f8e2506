#include "launch/differences.h"

#include "base/rounding.h"
#include "launch/contents.h"
#include "launch/tolerance.h"

#include <inttypes.h>
#include <math.h>

enum { MISMATCHES_SHOWN = 8 };

Differences differences_begin(Execution *execution, const BufferView *view, size_t checked) {
    return (Differences){execution,
                         {execution->scope.loc.line, view->name, view->type.scalar, checked,
                          .shape = view->shape.rank ? contents_whole(view).frame : view->shape}};
}

static size_t column_count(const Mismatch *mismatch) {
    return mismatch->shape.extents[mismatch->shape.rank - 1];
}

static size_t row_count(const Mismatch *mismatch) {
    return shape_count(&mismatch->shape) / column_count(mismatch);
}

// Cells are powers of two, as a kernel's tiles usually are.
static size_t cell_size(size_t count) {
    size_t size = 1;
    while (divide_up(count, size) > MAP_SIDE)
        size *= 2;
    return size;
}

static void start_map(Differences *found) {
    Mismatch *mismatch = &found->mismatch;
    MismatchMap *map = &mismatch->map;
    map->cell_rows = cell_size(row_count(mismatch));
    map->cell_columns = cell_size(column_count(mismatch));
    map->rows = divide_up(row_count(mismatch), map->cell_rows);
    map->columns = divide_up(column_count(mismatch), map->cell_columns);
    found->cells = ARENA_ARRAY(&found->execution->arena, uint32_t, map->rows * map->columns);
    memcpy(mismatch->box_from, mismatch->shape.extents, sizeof mismatch->box_from);
}

static void add_place(Differences *found, size_t index) {
    Mismatch *mismatch = &found->mismatch;
    const MismatchMap *map = &mismatch->map;
    size_t at[MAX_RANK] = {0}, columns = column_count(mismatch);
    if (!found->cells)
        start_map(found);
    shape_coordinates(&mismatch->shape, index, at);
    for (int axis = 0; axis < mismatch->shape.rank; axis++) {
        if (at[axis] < mismatch->box_from[axis])
            mismatch->box_from[axis] = at[axis];
        if (at[axis] >= mismatch->box_to[axis])
            mismatch->box_to[axis] = at[axis] + 1;
    }
    found->cells[index / columns / map->cell_rows * map->columns +
                 index % columns / map->cell_columns]++;
}

void differences_add(Differences *found, Difference difference) {
    Mismatch *mismatch = &found->mismatch;
    Scalar type = mismatch->type;
    if (mismatch->differing++ < MISMATCHES_SHOWN)
        VEC_PUSH(found->execution->sweep->arena, &mismatch->first, difference);
    if (mismatch->shape.rank > 1)
        add_place(found, difference.index);
    if (difference.unwritten) {
        mismatch->unwritten++;
        return;
    }
    double excess =
        found->ranks_by_size
            ? fabs(scalar_real(type, difference.got) - scalar_real(type, difference.wanted))
            : (double)compare_distance(type, difference.got, difference.wanted);
    if (isnan(excess))
        excess = INFINITY;
    if (excess > found->worst_excess) {
        found->worst_excess = excess;
        mismatch->worst = difference;
    }
}

// How many elements a cell covers along one side. It is fewer at the far edge.
static size_t covered(size_t cell, size_t size, size_t total) {
    return total - cell * size < size ? total - cell * size : size;
}

static void finish_map(Differences *found) {
    Mismatch *mismatch = &found->mismatch;
    MismatchMap *map = &mismatch->map;
    size_t count = map->rows * map->columns;
    char *shares = arena_alloc(found->execution->sweep->arena, count);
    for (size_t cell = 0; cell < count; cell++) {
        size_t area = covered(cell / map->columns, map->cell_rows, row_count(mismatch)) *
                      covered(cell % map->columns, map->cell_columns, column_count(mismatch));
        shares[cell] = (char)divide_up((size_t)found->cells[cell] * UINT8_MAX, area);
    }
    map->cells = (Str){shares, count};
}

const char *differences_value_text(Arena *arena, Scalar type, uint64_t bits) {
    Buf text = {0};
    scalar_print(&text, type, scalar_decode(type, bits));
    buf_printf(&text, " (0x%0*" PRIx64 ")", 2 * (int)scalar_facts[type].size, bits);
    return buf_finish(&text, arena).ptr;
}

const char *differences_place_text(const Differences *found, size_t index) {
    Arena *arena = &found->execution->arena;
    return str_printf(arena, "%s%s", found->mismatch.buffer,
                      shape_index_text(arena, &found->mismatch.shape, index));
}

static void print_distance(Buf *out, Scalar type, Difference difference) {
    uint64_t distance = compare_distance(type, difference.got, difference.wanted);
    if (!scalar_is_real(type)) {
        buf_printf(out, ", off by %" PRIu64, distance);
        return;
    }
    double got = scalar_decode(type, difference.got).real;
    double wanted = scalar_decode(type, difference.wanted).real;
    if (!isfinite(got) || !isfinite(wanted))
        return;
    buf_printf(out, ", off by %" PRIu64 " ulp, abs %.3g", distance, fabs(got - wanted));
    if (wanted != 0)
        buf_printf(out, ", rel %.3g", fabs((got - wanted) / wanted));
}

static void show_difference(const Differences *found, const char *lead, Difference difference) {
    Arena *arena = &found->execution->arena;
    Scalar type = found->mismatch.type;
    Buf line = {0};
    buf_printf(&line, "%s%s: %s%s, wanted %s", lead,
               differences_place_text(found, difference.index),
               difference.unwritten ? "never written" : "got ",
               difference.unwritten ? "" : differences_value_text(arena, type, difference.got),
               differences_value_text(arena, type, difference.wanted));
    if (!difference.unwritten)
        print_distance(&line, type, difference);
    diag_hint(found->execution->scope.diag, "%s", buf_str(&line).ptr);
    buf_release(&line);
}

static void show_box(const Differences *found) {
    const Mismatch *mismatch = &found->mismatch;
    Buf box = {0};
    size_t volume = 1;
    for (int axis = 0; axis < mismatch->shape.rank; axis++) {
        buf_printf(&box, "[%zu:%zu]", mismatch->box_from[axis], mismatch->box_to[axis]);
        volume *= mismatch->box_to[axis] - mismatch->box_from[axis];
    }
    diag_hint(found->execution->scope.diag, "%s %s%s of %s",
              volume == mismatch->differing ? "they fill" : "they lie within", mismatch->buffer,
              buf_str(&box).ptr, shape_text(&found->execution->arena, &mismatch->shape));
    buf_release(&box);
}

void differences_report(Differences *found, const char *headline) {
    Execution *execution = found->execution;
    Mismatch *mismatch = &found->mismatch;
    Scope *scope = &execution->scope;
    Arena *lasting = execution->sweep->arena;
    size_t differing = mismatch->differing;
    if (found->cells)
        finish_map(found);
    mismatch->combination =
        combination_describe(lasting, execution->sweep->script, execution->combination, ", ");
    VEC_PUSH(lasting, &execution->report->mismatches, *mismatch);
    const char *unwritten =
        mismatch->unwritten
            ? str_printf(&execution->arena, ", %zu never written", mismatch->unwritten)
            : "";
    if (headline)
        (void)scope_failure(scope, "EXPECT failed: %s%s", headline, unwritten);
    else
        (void)scope_failure(scope, "EXPECT failed: %zu of %zu elements of %s differ%s%s", differing,
                            mismatch->checked, mismatch->buffer, differing == 1 ? "s" : "",
                            unwritten);
    VEC_EACH (difference, &mismatch->first)
        show_difference(found, "", *difference);
    if (differing > MISMATCHES_SHOWN)
        diag_hint(scope->diag, "... and %zu more", differing - MISMATCHES_SHOWN);
    if (differing && mismatch->worst.index > VEC_LAST(&mismatch->first)->index)
        show_difference(found, "the worst is ", mismatch->worst);
    if (found->cells && differing > 1)
        show_box(found);
}
