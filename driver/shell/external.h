// A script in a real shell, such as bash: whole, or a pipeline at a time.
#pragma once

#include "shell/state.h"

void external_start_whole(Shell *shell);
// These two start the shell if it is not running yet.
void external_begin_line(Shell *shell, const CommandLine *line);
int external_step(Shell *shell, const Pipeline *pipeline, int status);
// Lets a shell that runs steps exit with `status`. Gives the status with which the shell did exit,
// and leaves `shell->loc` at the last line that it began.
int external_finish(Shell *shell, int status, Str *out, Str *err);
