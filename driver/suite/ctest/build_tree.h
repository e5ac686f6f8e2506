// A CMake build tree: which one a path lies in, and what its files say about it.
#pragma once

#include "base/diag.h"

// Whether ctest would find tests in the folder.
bool build_tree_has_tests(Arena *arena, const char *folder);
// The top folder of the CTest tree that holds `path`. NULL if there is none, or if the path belongs
// to an ordinary suite. For a tree, `*config` is set to its project's `config_name` file, or to
// NULL if the project has none that uses the ctest preset.
const char *build_tree_of(Arena *arena, const char *path, const char *config_name,
                          const char **config);
// The tree's CMakeCache.txt, which is empty if there is none.
typedef struct CmakeCache {
    Str text;
} CmakeCache;
CmakeCache build_tree_cache(Arena *arena, const char *root);
// The variable's value, or "".
const char *build_tree_variable(Arena *arena, CmakeCache cache, const char *name);
// What ctest allows a test that has no TIMEOUT; 0 is no limit.
double build_tree_timeout(Arena *arena, const char *root);
// Warns if the project's sources have a `config_name` file that does not use the ctest preset.
void build_tree_warn_of_config(Arena *arena, const char *root, const char *config_name, Diag *diag);
// Warns if the tree has CTEST_CUSTOM_PRE_TEST or CTEST_CUSTOM_POST_TEST commands, which are not
// run.
void build_tree_warn_of_commands(Arena *arena, const char *root, Diag *diag);
