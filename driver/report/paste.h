// Commands for people to copy out of a report.
#pragma once

#include "base/words.h"

// The words as one line for a POSIX shell. Whatever bytes they hold, the line has only characters
// that every report shows unchanged, and that a terminal takes as text.
const char *paste_command(Arena *arena, Words words);
