// Gives processes the same memory layout, so that one can map a memory image that another has
// saved.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// For Spawn.prepare: turns address randomisation off, where the system allows that.
int addresses_fix_in_child(void *unused);
bool addresses_are_fixed(void);
// Call at the start of such a process. It keeps malloc from using mmap, which would shift the
// libraries that are loaded later.
void addresses_keep_malloc_apart(void);
// Makes the next mapping of `size` bytes or more land at a fixed distance below a library, however
// many smaller mappings come first. `within` is any address in that library.
void addresses_steer_large_mapping(const void *within, size_t size);
