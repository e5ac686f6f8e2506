// Memory that two processes see, by way of a descriptor.
#pragma once

#include "base/arena.h"

// A descriptor for `size` zeroed bytes, or -1 with errno.
int shared_memory_make(size_t size);
// Maps them until the arena is released, whether or not the descriptor stays open. NULL with errno.
char *shared_memory_map(Arena *arena, int fd, size_t size);
