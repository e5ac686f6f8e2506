// Costly values that one run of a script leaves for later runs, as a test does for its kernel's
// mutants. They are kept in ScriptOptions.reference_folder, under a hash of all that they depend
// on.
#pragma once

#include "formula/fill.h"
#include "launch/execution.h"

// As formula_fill. `cost` is roughly the nanoseconds that this would take.
bool references_fill(Execution *execution, const Formula *formula, const FillTarget *target,
                     double cost, char *out);
