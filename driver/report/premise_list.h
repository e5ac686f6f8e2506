// The premises of a journal's results (see cache/premise.h). Thousands of tests depend on the same
// headers, so each premise is written once with a number, and a result stores ranges of those
// numbers.
#pragma once

#include "base/map.h"
#include "cache/premise.h"
#include "report/fields.h"

typedef struct PremiseRange {
    int first, count;
} PremiseRange;
typedef VEC(PremiseRange) PremiseRanges;

// A premise that an earlier sitting wrote.
typedef struct OldPremise {
    Premise premise;
    bool is_copy;                               // that sitting was on another machine
    enum { UNCHECKED, HOLDS, HOLDS_NOT } found; // for a file: what this sitting has seen
} OldPremise;

// Zeroed is empty.
typedef struct PremiseList {
    VEC(OldPremise *) old; // by number; NULL for one that is lost
    Map numbers;           // of this sitting's, by the hash of their bytes
    int count;             // how many numbers are taken
} PremiseList;

// Appends the numbers of the premises in `evidence` to `ranges`, which grow in `scratch`. Each new
// premise gets a line in `out`.
void premise_list_add(Arena *arena, PremiseList *list, Str evidence, Buf *out, Arena *scratch,
                      PremiseRanges *ranges);
void premise_list_add_ranges(Buf *out, const char *key, PremiseRanges ranges);

// Reads such a line. No number can be above `most`. False if the object is another kind of line.
bool premise_list_read(Arena *arena, PremiseList *list, Fields *fields, const json_t *line,
                       bool is_copy, size_t most);
PremiseRanges premise_list_read_ranges(Fields *fields, const json_t *object, const char *key,
                                       size_t most);
// Keeps new premises from reusing these numbers, since the lines that defined them may be lost.
void premise_list_reserve(PremiseList *list, PremiseRanges ranges);
// NULL if it is lost.
OldPremise *premise_list_find(const PremiseList *list, int number);
