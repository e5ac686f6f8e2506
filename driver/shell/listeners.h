// Puts listeners (shell/listener.h) into the text that another shell runs, and reads their notes. A
// command gets one only if its exit status does not tell enough: it may skip itself, it compiles
// for a device, a negation could hide that it never started, or it has a %{run} that the script may
// never reach.
#pragma once

#include "shell/state.h"

// The text of a pipeline or line for another shell, with listeners inserted and nodes expanded. An
// error here stops the script.
Str listeners_fill_script(Shell *shell, Nodes nodes, Str text);
// The same for a word of the internal shell that has nodes within it.
Str listeners_fill_word(Shell *shell, Arena *arena, const Word *word);
// Tells the hooks that these nodes have been reached, except for those that a listener will report.
void listeners_assume_reached(Shell *shell, Nodes nodes);
// Acts on the notes that have come since the last call.
void listeners_collect(Shell *shell);
