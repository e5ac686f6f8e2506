// Under --run-only a device may get the build of another kind, or of a profile that differs from
// it. That is sound only if `%if` gave both the same build commands.
#pragma once

#include "bundle/bundle.h"
#include "plan/commands.h"

// False, with an error, if it did not.
bool built_for_check(Arena *arena, const Build *build, Target target, Diag *diag);
