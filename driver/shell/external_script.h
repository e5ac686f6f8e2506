// The text of the script that an external shell runs. Making it asks the hooks about its nodes.
#pragma once

#include "shell/state.h"

// What the log says at the start of a line.
const char *external_line_note(Arena *arena, RunLine line);

// All the lines, joined by `&&`.
Str external_script_whole(Shell *shell);
// A loop that reads orders from one file and writes answers to another, each a line. An order is
// the index of one of `shell->steps` and the status that it is to find in `$?`, and the answer is
// the step's own status. An index past the last step makes the shell exit with the given status.
Str external_script_of_steps(Shell *shell, const char *orders, const char *answers);
