// One %{launch} as --build-only leaves it for --run-only: its programs, or else its headers.
#pragma once

#include "compile/includes.h"
#include "compile/program.h"

typedef struct Artifact {
    Words options;
    const char *cwd, *folder;
    const char *source_path; // what SOURCE: named, or NULL
    Str source;
    int version;
    Words unseen_macros; // see LaunchScript
    Map programs; // by their variant, since a profile and its device may differ in FOR values
    VEC(Header) headers; // for what only the device can compile
} Artifact;

// With `has_source`, the source is not the test's own file, so it is stored too.
bool artifact_write(Arena *arena, const char *path, const Task *task, bool has_source,
                    Words unseen_macros, const Program *programs, Diag *diag);
// NULL after a diagnostic.
const Artifact *artifact_read(Arena *arena, const char *path, Diag *diag);
// Fills in the programs that were built. Headers are unpacked under `scratch`, a folder that need
// not exist, and the task's paths are changed to point there.
bool artifact_apply(Arena *arena, const Artifact *artifact, const char *scratch, Task *task,
                    Program *programs, Diag *diag);
