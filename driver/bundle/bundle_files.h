// Copies a test's %t files, which are all whose paths begin with %t, into and out of a bundle. The
// bundle holds them as plain files and keeps modes and links in its record, so it survives an
// archive format that drops those.
#pragma once

#include "model/test.h"

#include <jansson.h>

// The leg in which each file was last written. A file that a later leg writes again must be
// restored again even if its bytes are the same, since a run may have changed it in between. A
// zeroed FileHistory is at the first leg.
typedef struct FileHistory {
    int leg;
    Map files;
} FileHistory;

bool bundle_files_clear(Arena *arena, TestPaths own, Diag *diag);
// Copies the %t files into `folder`, and ends a leg. Returns their list, which the caller owns, or
// NULL after a diagnostic.
json_t *bundle_files_store(Arena *arena, TestPaths own, const char *folder, FileHistory *history,
                           Diag *diag);
// Replaces the %t files with those of `list`. If the list `before` was restored earlier, only the
// files in which the two differ are replaced. Even a damaged list cannot make it write outside %t.
bool bundle_files_restore(Arena *arena, const json_t *list, const json_t *before,
                          const char *folder, TestPaths own, Diag *diag);
