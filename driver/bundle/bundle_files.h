// A test's %t files, which are all whose paths begin with %t, on their way in and out of a bundle.
// They lie there under plain names, so that an archive that drops modes and links loses nothing.
#pragma once

#include "model/test.h"

#include <jansson.h>

// When each file was last written. A file that a later leg writes again must be restored again,
// even if its bytes are the same, since a run may have changed it in between. Zeroed is the first
// leg.
typedef struct FileHistory {
    int leg;
    Map files;
} FileHistory;

bool bundle_files_clear(Arena *arena, TestPaths own, Diag *diag);
// Copies them into `folder`, and ends a leg. The list of them is the caller's; NULL after a
// diagnostic.
json_t *bundle_files_store(Arena *arena, TestPaths own, const char *folder, FileHistory *history,
                           Diag *diag);
// Replaces them with those of the list; after the list `before`, only where the two differ.
// Whatever the lists say, nothing else is written.
bool bundle_files_restore(Arena *arena, const json_t *list, const json_t *before,
                          const char *folder, TestPaths own, Diag *diag);
