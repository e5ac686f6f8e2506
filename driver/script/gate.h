// Whether a script runs where it has these features, and why not.
#pragma once

#include "script/directives.h"
#include "script/expr.h"

typedef struct Gate {
    bool runs, expected_to_fail;
    const char *reason; // names the directive, its place, and the features that decided
    Words missing;      // those features: `x` if lacking, `!x` if unwanted
} Gate;

// False after a diagnostic about a malformed expression, wherever in the script that stands.
bool gate_decide(Arena *arena, const Script *script, FeatureView features, Gate *gate, Diag *diag);
// The same before there is a device, as under --build-only. A name that is absent and not
// `known` is unknown, and an unknown REQUIRES or UNSUPPORTED lets the script through.
bool gate_decide_build(Arena *arena, const Script *script, FeatureView features,
                       const Vocabulary *known, Gate *gate, Diag *diag);
