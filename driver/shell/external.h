// Runs a script in a real shell such as bash, either whole or one pipeline at a time.
#pragma once

#include "shell/state.h"

void external_start_whole(Shell *shell);
// These two start the shell if it is not running yet.
void external_begin_line(Shell *shell, const CommandLine *line);
int external_step(Shell *shell, const Pipeline *pipeline, int status);
// Ends the shell, and returns its exit status. One that runs step by step is told to exit with
// `status`. Leaves `shell->loc` at the last line that the shell began.
int external_finish(Shell *shell, int status, Str *out, Str *err);
