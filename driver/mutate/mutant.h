// Small changes to the source of a kernel, for `gpulit mutate`. Nothing here reads a file or runs
// anything, and the same request always gives the same mutants in the same order.
#pragma once

#include "mutate/request.h"

typedef struct Mutant {
    MutationOperator kind;
    MutantRisk risk;
    int line, column; // of the first byte of `from`, both from 1; the column counts bytes
    size_t offset;    // of `from` in the source
    Str from;         // a part of the source; it may span lines
    Str to;           // one line; empty where code is dropped
} Mutant;

typedef struct Mutants {
    VEC(Mutant) all;      // by offset
    VEC(Mutant) withheld; // those whose risk is above the request's
    const char *reason;   // why `all` is empty, as a sentence without a full stop; or NULL
    const struct Budget *budget;
} Mutants;

// Takes any bytes. The result points into the request's source.
Mutants mutants_find(Arena *arena, const MutantRequest *request);
// The source with one change, and with a budget of iterations in every loop. Every line keeps its
// number. With NULL for `mutant` there are only the budgets: that text must pass the test, and a
// mutant that compiles to the same code as it does is no change.
Str mutants_source(Arena *arena, const Mutants *mutants, const Mutant *mutant);
