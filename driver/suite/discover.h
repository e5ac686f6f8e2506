// From paths to tests, through lit.yml and lit.local.yml.
#pragma once

#include "suite/discovery.h"

// False after an error in a lit.yml, or a path that names no suite.
bool discover(Arena *arena, Discovery *discovery, Words paths, Diag *diag);
// The test that a file would be, whatever its suffix. With no lit.yml above it, its folder is a
// suite that uses `presets`. NULL after an error in a lit.yml.
const Test *discover_file(Arena *arena, Discovery *discovery, const char *path, Words presets,
                          Diag *diag);
