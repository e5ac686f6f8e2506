#include "mutate/request.h"

const char *const mutation_operator_names[MUTATE_COUNT] = {
    [MUTATE_ARITHMETIC] = "arithmetic", [MUTATE_COMPARISON] = "comparison",
    [MUTATE_BOUND] = "bound",           [MUTATE_CONSTANT] = "constant",
    [MUTATE_STATEMENT] = "statement",   [MUTATE_BRANCH] = "branch",
    [MUTATE_BARRIER] = "barrier",       [MUTATE_FENCE] = "fence",
    [MUTATE_ATOMIC] = "atomic",         [MUTATE_INDEX] = "index",
    [MUTATE_LANE_MASK] = "lane-mask",
};
