// Matches a launch's arguments with the kernel's parameters, and makes their bytes.
#pragma once

#include "launch/execution.h"

// The check needs no buffer, so it can come before any launch.
bool arguments_check(Execution *execution, const Geometry *geometry);
bool arguments_make(Execution *execution, Geometry *geometry);
