// Writes the script that an external shell runs. The hooks are asked what each node stands for.
#pragma once

#include "shell/state.h"

// What the log says at the start of a line.
const char *external_line_note(Arena *arena, RunLine line);

// All the lines, joined by `&&`.
Str external_script_whole(Shell *shell);
// A loop that runs one step for each line of the file `orders`, and writes the step's status as a
// line to `answers`. An order holds an index into `shell->steps`, and the status that the step is
// to find in `$?`. An index past the last step makes the shell exit with that status.
Str external_script_of_steps(Shell *shell, const char *orders, const char *answers);
