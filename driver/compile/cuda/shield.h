// Hides the FOR macros from the toolkit's and the system's headers, whose templates have parameters
// such as T and N, for a compiler that is a command.
#pragma once

#include "compile/invoker.h"

// Writes a header of the same name for each one that the user's files include, which includes the
// real one without the macros. Their folder goes into the options after the user's own folders.
Ending shield_headers(const Invoker *invoker, Words *options);
