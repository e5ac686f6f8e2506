// The sizes of a launch, and the `launch.NAME` properties that give them.
#pragma once

#include "launch/execution.h"

// Call these two in order to fill in a Geometry.
bool geometry_find_kernel(Execution *execution, const Directive *launch, Geometry *geometry);
bool geometry_measure(Execution *execution, Geometry *geometry);
// Scope.launch_property.
bool geometry_property(Scope *scope, const char *name, int64_t *value);
