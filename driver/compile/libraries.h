// The libraries of a process that compiles, each as it was when first seen.
#pragma once

#include "base/map.h"
#include "cache/inputs.h"

// To initialise it, zero it and set the arena.
typedef struct Libraries {
    Arena *arena;
    Map seen;
    Inputs inputs;
    Words system_folders;       // those with the C library, which are not among the inputs
    unsigned long long unloads; // the process's count of unloaded libraries at the last update
    bool is_updated;
    bool knows_helpers; // it has a driver whose later loads gpulit knows
} Libraries;

// Adds a file or a folder by size and time, unless it is there already.
void libraries_add(Libraries *libraries, const char *path);
// Adds a library, its folder and its entry in the loader's cache, and for a known driver its data
// files and the libraries that it loads later.
void libraries_add_loaded(Libraries *libraries, const char *path);
// Adds the libraries that are loaded now, and the places where another file could override them.
void libraries_update(Libraries *libraries);
// Permanently ignores the libraries that were loaded since the last update. PoCL loads each kernel
// that it runs as a library, and the next build does not depend on that.
void libraries_pass_over(Libraries *libraries);
// A hash of all the libraries, in any order. It is added to the keys of drivers' own caches, which
// use a version number and so would stay valid for a rebuilt driver.
Hash libraries_hash(const Libraries *libraries);
