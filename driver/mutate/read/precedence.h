// How tightly C's binary operators bind.
#pragma once

#include "base/str.h"

enum { PRECEDENCE_UNARY = 12 };

// From 1 for `||` to 11 for `*`. 0 for anything else, which includes assignments.
static inline int precedence_of(Str mark) {
    static const char *const levels[][4] = {
        {"||"},       {"^^"},     {"&&"},         {"|"},
        {"^"},        {"&"},      {"==", "!="},   {"<", ">", "<=", ">="},
        {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}};
    for (int level = 0; mark.len && level + 1 < PRECEDENCE_UNARY; level++)
        for (int at = 0; at < 4 && levels[level][at]; at++)
            if (mark.ptr[0] == levels[level][at][0] && str_is(mark, levels[level][at]))
                return level + 1;
    return 0;
}
