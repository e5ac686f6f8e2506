// Recognises compiler messages about failures that are not the source's fault.
#pragma once

#include "base/str.h"

// "a header was not found: x.h", or NULL.
const char *complaint_of_header(Arena *arena, Str log);
// Advice if the log says that an instruction is not in the card's plain architecture, or NULL.
const char *complaint_of_variant(Arena *arena, Str log, const char *arch);
// "the compiler cannot build for sm_60" if the log says that it does not know this architecture,
// which may be NULL. Otherwise NULL.
const char *complaint_of_target(Arena *arena, Str log, const char *arch);
