// A test's %t files, which are all whose paths begin with %t, on their way in and out of a bundle.
// They lie there under plain names, so that an archive that drops modes and links loses nothing.
#pragma once

#include "base/diag.h"

#include <jansson.h>

bool bundle_files_clear(Arena *arena, const char *temp, Diag *diag);
// Copies them into `folder`. The list of them is the caller's; NULL after a diagnostic.
json_t *bundle_files_store(Arena *arena, const char *temp, const char *folder, Diag *diag);
// Replaces them with those of the list; after the list `before`, only where the two differ.
// Whatever the lists say, nothing else is written.
bool bundle_files_restore(Arena *arena, const json_t *list, const json_t *before,
                          const char *folder, const char *temp, Diag *diag);
