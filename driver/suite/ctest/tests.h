// Turns a build tree's tests into gpulit's, and selects those that a path names.
#pragma once

#include "suite/ctest/entry.h"
#include "suite/discovery.h"

typedef struct CtestTree CtestTree;

// The preset that makes a suite of a tree.
extern const char *const ctest_preset;

// The name of the tree's project, or else of its folder.
const char *ctest_project_name(Arena *arena, const char *root);
// The tree is the suite's source root. `wish` has what the key `ctest` says. NULL after a
// diagnostic.
CtestTree *ctest_open(Arena *arena, Config *config, CtestQuery wish, const Discovery *discovery,
                      Diag *diag);
// Selects the tests of the tree's folder `path`, or the test of that name, with their fixtures.
bool ctest_select(Arena *arena, const CtestTree *tree, const char *path, Tests *tests, Diag *diag);
