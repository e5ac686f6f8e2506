// The log of a script, in lit's form.
#pragma once

#include "shell/stage.h"

// Starts a RUN line.
void trace_line(Shell *shell, RunLine command);
// Adds a command that has ended, with its output. `status` is the one after `not`.
void trace_stage(Shell *shell, Arena *arena, Stage *stage, int status);
// Moves the caller's notes into it.
void trace_notes(Shell *shell);
// Takes the trace so far.
Str trace_finish(Shell *shell);
// The whole log: the exit code, then the two outputs.
Str trace_summary(const Shell *shell, int status, Str out, Str err);
