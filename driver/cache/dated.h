// Signs that a build depends on the clock, through __DATE__, __TIME__ or __TIMESTAMP__. No watcher
// sees a compiler ask the time, and `##` can make those names out of pieces.
#pragma once

#include "base/str.h"

// Whether the text has one of the names, or a piece of one that is unlikely to be anything else.
bool dated_text(Str text);
// Whether a compiler's output has what one of them came to, in a build that began at `began`
// (clock_wall) and has just ended.
bool dated_output(Str bytes, double began);
// The text without the name that may be cut off at its start, or at its end.
Str dated_skip_first_name(Str text);
Str dated_drop_last_name(Str text);
