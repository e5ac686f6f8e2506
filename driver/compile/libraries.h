// The libraries of a process that compiles, as they were when it first met them.
#pragma once

#include "base/map.h"
#include "cache/inputs.h"

// Zeroed with an arena is empty.
typedef struct Libraries {
    Arena *arena;
    Map seen;
    Inputs inputs;
} Libraries;

// Adds a file or a folder by size and time, unless it is there already.
void libraries_add(Libraries *libraries, const char *path);
// Adds a library, its folder, and its data files if it is a driver that is known to have some.
void libraries_add_loaded(Libraries *libraries, const char *path);
// Adds those that are loaded now, and the places from which others could take over.
void libraries_update(Libraries *libraries);
// Leaves out for good those that were loaded since the last update. PoCL loads each kernel that it
// runs as a library, and the next build does not depend on that.
void libraries_pass_over(Libraries *libraries);
// Of all of them, in any order. It is for the keys of drivers' own caches, which go by a version
// number and so would outlive a driver that is rebuilt.
Hash libraries_hash(const Libraries *libraries);
