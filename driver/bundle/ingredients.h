// The user's files that a build read, such as headers. A run refuses the build if it can see one of
// them, and that has changed. The toolchain's files are left out: another machine has its own.
#pragma once

#include "suite/source.h"

#include <jansson.h>

// Picks them from the build's evidence (see cache/evidence.h). The caller owns the list.
json_t *ingredients_list(Arena *arena, const Source *source, Str evidence);
// The path of the first that is on this machine with other lines, or NULL.
const char *ingredients_find_changed(Arena *arena, const Source *source, const json_t *list);
