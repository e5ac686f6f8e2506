#include "slot/failed_expects.h"

enum { MOST_VALUES = 8 };

static Indices indices_of(const Shape *shape, const size_t *numbers) {
    Indices indices = {(size_t)shape->rank};
    memcpy(indices.items, numbers, indices.count * sizeof(size_t));
    return indices;
}

static const char *value_text(Arena *arena, Scalar type, uint64_t bits) {
    Buf text = {0};
    scalar_print(&text, type, scalar_decode(type, bits));
    return buf_finish(&text, arena).ptr;
}

static WrongValue wrong_value(Arena *arena, const Mismatch *mismatch, Difference difference) {
    WrongValue value = {{1, {difference.index}},
                        difference.unwritten ? NULL
                                             : value_text(arena, mismatch->type, difference.got),
                        value_text(arena, mismatch->type, difference.wanted)};
    if (mismatch->shape.rank > 1) {
        value.at.count = (size_t)mismatch->shape.rank;
        shape_coordinates(&mismatch->shape, difference.index, value.at.items);
    }
    return value;
}

// A cell in which anything differs never rounds to 0, and only a full one becomes f.
static Words map_rows(Arena *arena, const MismatchMap *map) {
    Words rows = {0};
    const unsigned char *cell = (const unsigned char *)map->cells.ptr;
    for (size_t row = 0; row < map->rows; row++) {
        char *digits = ARENA_ARRAY(arena, char, map->columns + 1);
        for (size_t column = 0; column < map->columns; column++, cell++)
            digits[column] = "0123456789abcdef"[*cell ? 1 + *cell * 14 / 255 : 0];
        VEC_PUSH(arena, &rows, digits);
    }
    return rows;
}

static FailedExpect failed_expect(Arena *arena, const Mismatch *mismatch) {
    const Shape *shape = &mismatch->shape;
    FailedExpect expect = {
        .line = mismatch->line,
        .buffer = str_dup_name(arena, mismatch->buffer),
        .type = scalar_facts[mismatch->type].name,
        .combination = str_dup_name(arena, mismatch->combination),
        .checked = mismatch->checked,
        .differing = mismatch->differing,
        .unwritten = mismatch->unwritten,
        .shape = indices_of(shape, shape->extents),
        .map = map_rows(arena, &mismatch->map),
        .cell_rows = mismatch->map.cell_rows,
        .cell_columns = mismatch->map.cell_columns,
    };
    if (shape->rank > 1) {
        expect.box_from = indices_of(shape, mismatch->box_from);
        expect.box_to = indices_of(shape, mismatch->box_to);
    }
    for (size_t i = 0; i < mismatch->first.count && i < MOST_VALUES; i++)
        VEC_PUSH(arena, &expect.first, wrong_value(arena, mismatch, mismatch->first.items[i]));
    if (mismatch->worst.got != mismatch->worst.wanted)
        expect.worst = wrong_value(arena, mismatch, mismatch->worst);
    return expect;
}

void failed_expects_keep(Arena *arena, const LaunchReport *report, LaunchDetails *details) {
    Words combinations = report->failed_combinations;
    if (combinations.count > MAX_KEPT_COMBINATIONS)
        combinations.count = MAX_KEPT_COMBINATIONS;
    *details = (LaunchDetails){.failed_combinations = words_copy(arena, combinations),
                               .mismatch_count = report->mismatches.count,
                               .failed_combination_count = report->failed_combinations.count,
                               .updated = details->updated};
    for (size_t i = 0; i < report->mismatches.count && i < MAX_KEPT_MISMATCHES; i++)
        VEC_PUSH(arena, &details->mismatches, failed_expect(arena, &report->mismatches.items[i]));
}
