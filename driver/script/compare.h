// Comparisons in expressions: `sm >= 90`, `driver < 580.100`, `local-mem >= 64K`, `type == gpu`.
#pragma once

#include "base/str.h"

typedef enum Order { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 } Order;

typedef struct Comparison {
    const char *name;
    unsigned accepted; // a set of Order
    Str bound;
} Comparison;

// Takes an operator from the front, and gives the orders that it accepts; 0 if there is none.
unsigned comparison_take_operator(Str *text);
const char *comparison_operator(const Comparison *comparison);
// The number that a bound such as `64KB`, `1.5G` or `sm_90` stands for, or NULL.
const char *comparison_mend_bound(Arena *arena, Str bound);
// Whether the word is k, MB, GiB or the like.
bool comparison_is_unit(Str word);
// Only `==` and `!=` can have a bound that is no number, size or version.
bool comparison_is_valid(const Comparison *comparison);
// A value may go on after its version, as "3.1+debian" does.
bool comparison_holds(const Comparison *comparison, Str value);
// Whether all of the text is digits in fields between dots.
bool is_version(Str text);
