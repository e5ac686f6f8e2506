// The formats of launch scripts, by name.
#pragma once

#include "launch/model.h"

// NULL is launch directives. Gives NULL for a name that is none of ours.
const ScriptFormat *script_format_find(const char *name);
// That of launch directives comes first.
Words script_format_names(Arena *arena);
