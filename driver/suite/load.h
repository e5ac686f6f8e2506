// Reads a suite's lit.yml, or a folder's lit.local.yml.
#pragma once

#include "suite/loader.h"

// `params` holds a Variable for each -D, which notes whether any file reads it. NULL after a
// diagnostic.
FolderSettings *load_suite(Arena *arena, Discovery *discovery, const Map *params, const char *file,
                           Diag *diag);
// As if `file` said only `use:` with these presets.
FolderSettings *load_presets(Arena *arena, Discovery *discovery, const Map *params,
                             const char *file, Words presets, Diag *diag);
// For a CTest tree in which `file` does not exist. Loads the project's `shared` file as if it were
// there, or only `use: [ctest]` if `shared` is NULL.
FolderSettings *load_build_tree(Arena *arena, Discovery *discovery, const Map *params,
                                const char *file, const char *shared, Diag *diag);
// Where the suite runs under `--exec-root FOLDER`.
const char *load_exec_root_under(Arena *arena, const char *folder, const Suite *suite);
// Applies the `folders` block for `folder`, which is relative to the source root, and then `file`
// if that exists. After a diagnostic, it returns the parent's settings with `config.broken` set.
const FolderSettings *load_local(Arena *arena, Discovery *discovery, const FolderSettings *parent,
                                 const char *folder, const char *file, Diag *diag);
