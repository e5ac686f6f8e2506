// Under --run-only a device may get a build that was made for another kind of device, or for a
// profile that differs from it. That is safe only if `%if` gives both the same build commands.
#pragma once

#include "bundle/bundle.h"
#include "plan/commands.h"

// False, with an error, if their build commands differ.
bool built_for_check(Arena *arena, const Build *build, Target target, Diag *diag);
