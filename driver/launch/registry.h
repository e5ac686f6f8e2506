// The formats of launch scripts, by name.
#pragma once

#include "launch/model.h"

// NULL is launch directives. Gives NULL for a name that is none of ours.
const ScriptFormat *script_format_find(const char *name);
// The name of the format whose files end as this one does, or NULL.
const char *script_format_of_file(const char *path);
// The format of a file in a folder whose lit.yml names `chosen`. A format with a suffix of its own
// leaves other files to launch directives.
const char *script_format_for(const char *chosen, const char *path);
// That of launch directives comes first.
Words script_format_names(Arena *arena);
