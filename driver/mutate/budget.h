// The budget of iterations that every loop of a mutant has, so that it ends whatever was changed.
//
// The loops of one call of a function share a counter, so nested loops add up and do not multiply.
// The check starts the body, as in `for (...) if (++n > BUDGET) { trap; break; } else BODY`. Where
// the language has a trap, that ends the launch with an error, whatever barrier other threads wait
// at. Elsewhere the loop just ends. A loop that decides whether a barrier is reached then has a
// counter of its own, so that no other loop can make some of the threads leave it early.
#pragma once

#include "mutate/read/ast.h"

enum { BUDGET_ITERATIONS = 1 << 20 };

typedef struct Insertion {
    size_t offset; // in the source
    int rank;      // the order among those at one offset
    Str text;
} Insertion;

typedef struct Budget {
    Arena *arena;
    Str source;
    bool is_gpu;
    uint32_t iterations;
    VEC(Insertion) insertions;
} Budget;

// Whether a loop or a backward goto can have a budget. One in a header cannot.
bool budget_covers(const Unit *unit, const Function *function, const Node *loop);
// Whether a loop or a backward goto that a change has made endless ends soon, also on a GPU.
bool budget_is_firm(const Unit *unit, const Function *function, const Node *loop);
// Gives a loop or a backward goto its budget, if it is written in the source.
void budget_add(Budget *budget, const Unit *unit, const Function *function, const Node *loop,
                bool guards_barrier);
// Call it after the last budget_add.
void budget_sort(Budget *budget);
// The source with the budgets, and with `to` in place of `from`, which is a part of it or no text.
Str budget_apply(Arena *arena, const Budget *budget, Str from, Str to);
