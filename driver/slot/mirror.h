// A changed copy of a source, for a compiler that reads files. It lies in a tree of links to all
// that is beside and above the original, so that its relative includes find the same headers.
#pragma once

#include "base/diag.h"

// Writes `text` in the place of `path`, in a tree under `folder` that later calls use again. Gives
// the copy's path, or NULL after a diagnostic.
const char *mirror_write(Arena *arena, const char *folder, const char *path, Str text, Diag *diag);
