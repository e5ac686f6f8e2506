// A build's ingredients are the user's files that it read, such as headers. A run refuses the build
// if it finds one of them with other contents. The toolchain's files are left out, since another
// machine has its own.
#pragma once

#include "suite/source.h"

#include <jansson.h>

// Picks them from the build's evidence (see cache/evidence.h). The caller owns the list.
json_t *ingredients_list(Arena *arena, const Source *source, Str evidence);
// The path of the first ingredient that exists on this machine with other contents, or NULL.
const char *ingredients_find_changed(Arena *arena, const Source *source, const json_t *list);
