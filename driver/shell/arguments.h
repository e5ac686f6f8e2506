// Turns a command's words into its arguments just before it runs. It expands nodes within words,
// globs and %{readfile:PATH}.
#pragma once

#include "shell/state.h"
#include "shell/syntax.h"

// Appends the word, or the sorted paths that it matches. False after it has called shell_refuse.
bool arguments_add(Shell *shell, Arena *arena, const Word *word, Words *argv, Buf *err);
// Splits off the text before the next %{readfile:NAME}, and the NAME. False if there is none.
bool arguments_take_readfile(Str *rest, Str *before, Str *name);
