#include "launch/unordered.h"

#include "os/pages.h"

enum { VALUES_SHOWN = 8, DIGITS = 256 };

typedef struct Matching {
    Differences *found;
    const Screening *arrays;
    const Selection *selection;
    ElementType type;
    bool nan_is_meant;
    size_t length;              // of a row
    char *got, *wanted, *spare; // a row each
    size_t extra, missing;
    Words lines;
} Matching;

// All NaNs get one key, which sorts last. The two zeros share a key too.
static uint64_t key_of(Scalar type, uint64_t bits) {
    return scalar_is_nan(type, bits) ? UINT64_MAX : compare_rank(type, bits);
}

// By one byte of the key at a time, from the lowest.
static void sort_row(Matching *matching, const char *row, char **sorted) {
    ElementType type = matching->type;
    for (unsigned shift = 0; shift < 8 * scalar_facts[type.scalar].size; shift += 8) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < matching->length; i++)
            starts[(key_of(type.scalar, element_load(type, row, i)) >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        char *next = matching->spare;
        for (size_t i = 0; i < matching->length; i++) {
            uint64_t bits = element_load(type, row, i);
            element_store(type, next, starts[(key_of(type.scalar, bits) >> shift) % DIGITS]++,
                          bits);
        }
        matching->spare = *sorted;
        row = *sorted = next;
    }
}

// The last place in the row that has this value, since the earlier ones may be correct.
static const char *place_of(const Matching *matching, size_t first, uint64_t bits) {
    size_t place = first + matching->length - 1;
    while (element_load(matching->type, matching->arrays->got, place) != bits)
        place--;
    return differences_place_text(matching->found, selection_index(matching->selection, place));
}

static void note_extra(Matching *matching, size_t first, uint64_t bits) {
    Arena *arena = &matching->found->execution->arena;
    if (matching->extra++ < VALUES_SHOWN / 2)
        VEC_PUSH(arena, &matching->lines,
                 str_printf(arena, "%s: got %s, which is wanted less often or not at all",
                            place_of(matching, first, bits),
                            differences_value_text(arena, matching->type.scalar, bits)));
}

static void note_missing(Matching *matching, size_t first, uint64_t bits) {
    Arena *arena = &matching->found->execution->arena;
    if (matching->missing++ >= VALUES_SHOWN / 2)
        return;
    const char *row = "";
    if (matching->length < matching->arrays->count)
        row = str_printf(
            arena, " from the row of %s",
            differences_place_text(matching->found, selection_index(matching->selection, first)));
    VEC_PUSH(arena, &matching->lines,
             str_printf(arena, "%s is missing%s",
                        differences_value_text(arena, matching->type.scalar, bits), row));
}

static void match_row(Matching *matching, size_t first) {
    const Screening *arrays = matching->arrays;
    Scalar type = matching->type.scalar;
    size_t length = matching->length, size = scalar_facts[type].size;
    sort_row(matching, arrays->got + first * size, &matching->got);
    sort_row(matching, arrays->wanted + first * size, &matching->wanted);
    for (size_t have = 0, want = 0; have < length || want < length;) {
        uint64_t got = have < length ? element_load(matching->type, matching->got, have) : 0;
        uint64_t wanted = want < length ? element_load(matching->type, matching->wanted, want) : 0;
        if (have < length && want < length &&
            (got == wanted || compare_accepts(type, got, wanted, &arrays->tolerance)) &&
            (matching->nan_is_meant || !scalar_is_nan(type, wanted))) {
            have++;
            want++;
        } else if (want == length || (have < length && key_of(type, got) < key_of(type, wanted))) {
            note_extra(matching, first, got);
            have++;
        } else {
            note_missing(matching, first, wanted);
            want++;
        }
    }
}

// Poison counts as unwritten where the values do not match anyway, or where a second run says so.
static void find_unwritten(Matching *matching, const BufferView *view) {
    const Screening *arrays = matching->arrays;
    for (size_t place = 0; arrays->poisoned && place < arrays->count; place++) {
        if (element_load(matching->type, arrays->got, place) != arrays->poison)
            continue;
        size_t index = selection_index(matching->selection, place);
        if (matching->extra || !poison_excuses(view->watch, index))
            differences_add(matching->found,
                            (Difference){index, arrays->poison,
                                         element_load(matching->type, arrays->wanted, place),
                                         true});
    }
}

bool unordered_compare(Differences *found, const Screening *arrays, const BufferView *view,
                       const Selection *selection, bool by_rows, bool nan_is_meant) {
    Arena scratch = {0};
    Matching matching = {found,        arrays,       selection, {arrays->type, 1, 1},
                         nan_is_meant, arrays->count};
    if (by_rows && selection->frame.rank)
        matching.length = selection->ranges[selection->frame.rank - 1].count;
    char **rows[] = {&matching.got, &matching.wanted, &matching.spare};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        *rows[i] = pages_alloc(&scratch, matching.length * scalar_facts[arrays->type].size);
    for (size_t first = 0; first < arrays->count; first += matching.length)
        match_row(&matching, first);
    arena_release(&scratch);
    find_unwritten(&matching, view);
    if (!matching.extra)
        return true;
    differences_report(found, str_printf(&found->execution->arena,
                                         "in any order, %zu of %zu elements of %s differ%s",
                                         matching.extra, arrays->count, view->name,
                                         matching.extra == 1 ? "s" : ""));
    VEC_LAST(&found->execution->report->mismatches)->differing = matching.extra;
    VEC_EACH (line, &matching.lines)
        diag_hint(found->execution->scope.diag, "%s", *line);
    return false;
}
