// Where listeners go in the text that another shell runs, and what they have noted. A command gets
// one only if its status does not tell enough: it may skip itself, it compiles for a device, a
// negation could hide that it never started, or it has a %{run} that the script may never reach.
#pragma once

#include "shell/state.h"

// The pipeline or line for another shell, with its listeners and with what its nodes stand for.
// It may stop the script.
Str listeners_fill_script(Shell *shell, Nodes nodes, Str text);
// The same for a word of the internal shell that has nodes within it.
Str listeners_fill_word(Shell *shell, Arena *arena, const Word *word);
// Tells the hooks that these nodes have been reached, but for those that a listener will report.
void listeners_assume_reached(Shell *shell, Nodes nodes);
// Acts on the notes that have come since the last call.
void listeners_collect(Shell *shell);
