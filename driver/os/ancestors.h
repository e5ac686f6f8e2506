// The processes above this one.
#pragma once

#include "base/numbers.h"

#include <stdint.h>

// Their IDs, from the outermost that /proc shows down to the parent.
Numbers ancestors_list(Arena *arena);
// A number for the namespace that those IDs belong to.
uint64_t ancestors_namespace(void);
