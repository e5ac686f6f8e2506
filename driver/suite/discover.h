// From paths to tests, through lit.yml and lit.local.yml.
#pragma once

#include "suite/discovery.h"

// False after an error in a lit.yml, or a path that names no suite.
bool discover(Arena *arena, Discovery *discovery, Words paths, Diag *diag);
