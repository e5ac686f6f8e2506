// What --build-only leaves for --run-only: for each test and kind of device, how its build ended
// and the files that it made. docs/bundles.md has the format.
#pragma once

#include "shell/shell.h"
#include "suite/source.h"

#include <jansson.h>

// One test's build for one kind of device, or for the host.
typedef struct Build {
    const Source *source;
    const Device *device;   // or NULL
    const char *folder;     // holds its record, and the kernels that %{launch} built
    json_t *record;         // the arena's
    const json_t *in_place; // the list of files that was last restored
} Build;

// Empties the build's folder and removes the test's old %t files, so that nothing stale travels.
bool bundle_begin(const char *bundle, Arena *arena, const Source *source, const Device *device,
                  Build *build, Diag *diag);
// Keeps the files as they are now for the run commands before `place`; see plan/phases.h.
bool bundle_store_leg(Arena *arena, const Build *build, int place, Diag *diag);
bool bundle_store(Arena *arena, const Build *build, const ShellResult *result, Diag *diag);
// A test that is built for no device still takes this machine's features along.
bool bundle_store_skip(const char *bundle, Arena *arena, const Source *source, Diag *diag);

// The build that suits the device best. It is an error if there is none.
bool bundle_find(const char *bundle, Arena *arena, const Source *source, const Device *device,
                 Build *build, Diag *diag);
// Says how the build ended. Refuses a stale one.
bool bundle_open(Arena *arena, const Build *build, ShellResult *result, Diag *diag);
// Puts the %t files in place as the run commands at `place` expect them. Refuses damaged ones.
bool bundle_restore(Arena *arena, Build *build, int place, Diag *diag);
// Fills in the source's `built_with`.
void bundle_host_features(const char *bundle, Arena *arena, Source *source);
