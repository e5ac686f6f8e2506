// The directives that `extra_directives: true` adds to lit's.
#pragma once

#include "script/scan.h"
#include "script/script.h"

// What the driver-version directives of one file ask for. Zeroed is nothing.
typedef struct DriverBounds {
    bool combined[3], single[3]; // for each kind of driver: the directives that have named it
    Loc last_single;
} DriverBounds;

// `RUN-IF: expr, command` as a RUN line.
bool run_if_parse(Arena *arena, const Directive *directive, Step *step, Diag *diag);
// Adds the rule of one driver-version directive.
bool driver_rules_add(Arena *arena, const Directive *directive, DriverBounds *bounds,
                      Script *script, Diag *diag);
// Adds the rule that follows from all of them together.
void driver_rules_finish(Arena *arena, const DriverBounds *bounds, Script *script);
