// The dynamic loader's cache, which says where each of the system's libraries is. Installing any
// library rewrites it, so a build depends not on the file but on the entries of the libraries that
// it loaded.
#pragma once

#include "base/hash.h"

#define LOADER_CACHE "/etc/ld.so.cache"

// A made-up path that stands for one library's entries, under USE_ENTRY. A name that ends in `*`
// stands for the entries of all libraries with that prefix, and for the size and time of their
// files.
const char *loader_cache_path(Arena *arena, const char *name);
// A hash of the present entries for a path from loader_cache_path.
Hash loader_cache_state(const char *path);
// The same from the bytes of a cache. If their format is unknown, all of them count.
Hash loader_cache_state_in(Str bytes, Str name);
// Whether a file of this name may be a library that the loader looks up.
bool loader_cache_may_name(const char *name);
