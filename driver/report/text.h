// Small helpers for the wording of reports.
#pragma once

#include "base/buf.h"

// At most about `limit` bytes: the head and the tail, with a line that says what is left out.
Str text_shorten(Arena *arena, Str text, size_t limit);
// "s" unless the count is 1.
const char *text_plural(size_t count);
