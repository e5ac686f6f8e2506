#include "match/nearest.h"

#include <ctype.h>

// Bounds on the work for a hint: the pattern's length, and pattern items times input bytes.
enum { LONGEST_OUTLINE = 256, MOST_CELLS = 20000000, GAP = -1 };

// The pattern's known bytes, with a GAP, which matches anything for free, for each regex.
typedef struct Outline {
    int items[LONGEST_OUTLINE];
    size_t count, bytes;
} Outline;

// The cheapest way to match a start of the outline, ending at the present byte.
typedef struct Cell {
    size_t edits, origin;
} Cell;

static void draw_outline(const Search *search, Outline *outline) {
    VEC_EACH (value, &search->values) {
        if (!value->ptr && outline->bytes && outline->count < LONGEST_OUTLINE)
            outline->items[outline->count++] = GAP;
        for (size_t i = 0; value->ptr && i < value->len && outline->count < LONGEST_OUTLINE; i++) {
            outline->items[outline->count++] = (unsigned char)value->ptr[i];
            outline->bytes++;
        }
    }
}

static Cell cheaper(Cell a, Cell b) {
    return b.edits < a.edits ? b : a;
}

static Cell plus(Cell cell, size_t edits) {
    return (Cell){cell.edits + edits, cell.origin};
}

// Sellers' approximate search, within one line.
static Cell best_in_line(const Outline *outline, Str line, bool ignore_case) {
    Cell column[LONGEST_OUTLINE + 1] = {{0}};
    for (size_t i = 0; i < outline->count; i++)
        column[i + 1] = plus(column[i], outline->items[i] != GAP);
    Cell best = column[outline->count];
    for (size_t at = 0; at < line.len; at++) {
        int byte = (unsigned char)line.ptr[at];
        Cell diagonal = column[0];
        column[0].origin = at + 1;
        for (size_t i = 0; i < outline->count; i++) {
            int wanted = outline->items[i];
            bool same = byte == wanted || (ignore_case && tolower(byte) == tolower(wanted));
            Cell skip = cheaper(column[i + 1], column[i]);
            Cell next = wanted == GAP ? skip : cheaper(plus(diagonal, !same), plus(skip, 1));
            diagonal = column[i + 1];
            column[i + 1] = next;
        }
        best = cheaper(best, column[outline->count]);
    }
    return best;
}

Str nearest_miss(const Search *search, Str region) {
    Outline outline = {{0}};
    draw_outline(search, &outline);
    if (!outline.bytes)
        return NO_PLACE;
    Str place = NO_PLACE, line;
    size_t fewest = outline.bytes / 2 + 1;
    region = str_slice(region, 0, MOST_CELLS / (outline.count + 16));
    while (fewest && str_next_line(&region, &line)) {
        Cell best = line.len ? best_in_line(&outline, line, search->pattern->builder.ignore_case)
                             : (Cell){fewest};
        if (best.edits < fewest) {
            fewest = best.edits;
            place = place_at(str_from(line, best.origin));
        }
    }
    return place;
}

Faults nearest_numbers(Arena *arena, const Search *search, Str region) {
    Faults numbers = {0};
    const Pattern *pattern = search->pattern;
    bool has_reals = false;
    VEC_EACH (piece, &pattern->pieces)
        has_reals |= piece->kind == PIECE_APPROX;
    if (!has_reals)
        return numbers;
    Search loose;
    Str match;
    search_init(&loose, pattern, true);
    bool found = search_run(&loose, region, &match);
    VEC_EACH (piece, &pattern->pieces) {
        if (!found || piece->kind != PIECE_APPROX)
            continue;
        Str number = ere_group(loose.ere, piece->group);
        const char *why =
            approx_explain(arena, approx_resolve(arena, piece->approx, &loose.faults), number);
        if (why)
            VEC_PUSH(arena, &numbers, (Fault){number, why});
    }
    search_release(&loose);
    return numbers;
}
