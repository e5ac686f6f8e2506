// Vendors' shared libraries, loaded at run time. Only workers and `gpulit launch` may load one.
#pragma once

#include "base/diag.h"

// A member of a table of functions, and the symbol that fills it.
typedef struct LibrarySymbol {
    const char *name;
    size_t offset;
    bool optional; // older versions lack it, and the member is then NULL
} LibrarySymbol;

typedef enum Loaded {
    LOADED,
    LOAD_ABSENT, // not installed; nothing is written to the Diag
    LOAD_BROKEN, // installed but unusable; a warning says why
} Loaded;

// Fills `table` from `symbols`, which end with a NULL name. The library is never unloaded.
Loaded library_load(const char *file, const LibrarySymbol *symbols, void *table, Diag *diag);
// A device's UUID as Device.uuid has it.
const char *library_uuid_text(Arena *arena, const unsigned char bytes[16]);
