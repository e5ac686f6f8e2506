// Runs pipelines: programs side by side, and builtins in this process, each in its turn.
#pragma once

#include "shell/pump.h"

// Runs the commands, logs them, and gives the pipeline's status.
int pipeline_run(Shell *shell, const Pipeline *pipeline);
// The two halves of that, for stages that are already resolved. They log nothing.
void pipeline_start(Shell *shell, Arena *arena, Stages stages);
// Waits for the programs, and notes one that skips itself.
void pipeline_finish(Shell *shell, Stages stages);
