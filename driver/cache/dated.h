// Detects a build that depends on the clock, through __DATE__, __TIME__ or __TIMESTAMP__. Watching
// system calls does not show a compiler asking the time, so this looks at its input and output. A
// macro can build those names with `##`, so their pieces count too.
#pragma once

#include "base/str.h"

// Whether the text has one of the names, or a piece of one that is unlikely to be anything else.
bool dated_text(Str text);
// Whether a compiler's output holds a date or time that one of the macros would have given, in a
// build that began at `began` (clock_wall) and has just ended.
bool dated_output(Str bytes, double began);
// For a piece of a file: the text without the identifier, which may be cut off, at its start or
// end.
Str dated_skip_first_name(Str text);
Str dated_drop_last_name(Str text);
