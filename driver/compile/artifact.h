// One %{launch} as --build-only leaves it for --run-only: its programs, or else its headers.
#pragma once

#include "compile/program.h"

bool artifact_write(Arena *arena, const char *path, const Task *task, const Program *programs,
                    Diag *diag);
// Fills in the programs that were built. Headers are unpacked under `scratch`, a folder that need
// not exist, and the task is led to them; its builds then still have the options of before.
bool artifact_read(Arena *arena, const char *path, const char *scratch, Task *task,
                   Program *programs, Diag *diag);
