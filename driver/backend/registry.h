// The back ends, by name.
#pragma once

#include "backend/backend.h"

// NULL if it is none of ours, as with some that only a toolchain's lister knows.
const Backend *backend_find(const char *name);
Words backend_names(Arena *arena);
// NULL if the name is not that of a back end with a sanitizer.
const Sanitizer *backend_sanitizer(const char *name);
