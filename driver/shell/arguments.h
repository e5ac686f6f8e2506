// From a command's words to its arguments, just before it runs: nodes within words, globs and
// %{readfile:PATH}.
#pragma once

#include "shell/state.h"
#include "shell/syntax.h"

// Appends the word, or the sorted paths that it matches. False after shell_refuse.
bool arguments_add(Shell *shell, Arena *arena, const Word *word, Words *argv, Buf *err);
// Takes the text up to the next %{readfile:NAME}, and that too. False if there is none.
bool arguments_take_readfile(Str *rest, Str *before, Str *name);
