// The files that SOURCE: names, which take the place of the test's own.
#pragma once

#include "launch/model.h"

// A stretch of what is compiled, and the file whose lines it has.
typedef struct SourcePart {
    const char *path;
    Str text;            // all of that file
    size_t offset, size; // where it lies in the source
} SourcePart;
typedef VEC(SourcePart) SourceParts;

// Sets the script's `source` and `source_path`, and adds a part for each file. `last` is the last
// file's name after substitutions, or NULL to take it as written.
bool sources_read(Arena *arena, LaunchScript *script, const char *last, SourceParts *parts,
                  Diag *diag);
