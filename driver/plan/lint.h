// Every check of a test's annotations that needs no run, for `gpulit lint` and --strict. This runs
// in the coordinator's process.
#pragma once

#include "plan/run.h"
#include "suite/source.h"

// Checks only for feature names that look like typos. Every run does this.
void lint_names(Run *run, Arena *arena, const Source *source, Diag *diag);
// An error for a launch script that nothing runs. Every run checks this too.
void lint_idle_script(Run *run, Arena *arena, const Source *source, Diag *diag);
void lint_source(Run *run, Arena *arena, const Source *source, Diag *diag);
