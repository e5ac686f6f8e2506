// A line with %{run-unfiltered-devices} sees every device, so it needs to run on only the first of
// a test's devices. It runs on the others too if they may need a file that it makes.
#pragma once

#include "shell/tree.h"

// Leaves out the lines that need not run again. `temp` is %t.
void unfiltered_drop(Arena *arena, Tree *tree, const char *temp);
