// The options that list what was discovered, in lit's format. They run no tests.
#pragma once

#include "suite/discover.h"

void show_suites(Arena *arena, const Discovery *discovery, Buf *out);
void show_tests(Arena *arena, Tests tests, Buf *out);
// False if a test could not be read.
bool show_used_features(Arena *arena, Tests tests, Buf *out, Diag *diag);
// For --debug.
void show_discovery(const Discovery *discovery, Buf *out);
