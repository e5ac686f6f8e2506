// Which branch of an #if the compiler takes, where that can be told without asking it.
#pragma once

#include "mutate/read/definitions.h"
#include "mutate/read/dialect.h"

typedef enum Taken { TAKEN_NEVER, TAKEN_ALWAYS, TAKEN_MAYBE } Taken;

typedef struct BranchFacts {
    Definitions *definitions;
    const Dialect *dialect;
    bool misses_header; // one of the user's could not be read, so any name may be a macro
} BranchFacts;

// Whether the name is a macro.
Taken branches_defined(const BranchFacts *facts, Str name);
// `condition` is what follows `#if` or `#elif`.
Taken branches_decide(const BranchFacts *facts, Lexemes condition);
