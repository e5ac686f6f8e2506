// What --build-only leaves for --run-only: for each test and kind of device, how its build ended
// and the files that it made. Slots store and open builds. The coordinator's process stores skips
// and sources, and reads features. A build's folder holds:
//
//   build.json   its record; see bundle/build_record.h
//   log          its commands and their output
//   HASH         a %t file, named by the XXH3-128 of its bytes
//   launch-C-N   what the Nth %{launch} of the Cth RUN command built; with .error, why it did not
//
// A test that was built for no device has the folder `unsupported`, whose record has only features.
#pragma once

#include "bundle/bundle_files.h"
#include "bundle/place.h"
#include "shell/shell_job.h"
#include "suite/source.h"

// One test's build for one kind of device, or for the host.
typedef struct Build {
    const Source *source;
    const Device *device;   // or NULL
    const char *folder;     // holds its record, and the kernels that %{launch} built
    json_t *record;         // the arena's
    FileHistory history;    // while it is being made
    const json_t *in_place; // the list of files that was last restored
} Build;

// Starts a build. Empties its folder and removes the test's old %t files, so that no stale file
// gets into the bundle.
bool bundle_begin(const char *bundle, Arena *arena, const Source *source, const Device *device,
                  Build *build, Diag *diag);
// Stores the %t files as they are now, which is how the run commands before `place` need them.
bool bundle_store_leg(Arena *arena, Build *build, Place place, Diag *diag);
// Notes the status of a build pipeline, for the `&&` and `||` that follow it.
void bundle_store_status(const Build *build, Place place, int status);
// Notes that the script went no further than this pipeline.
void bundle_store_stop(const Build *build, Place place);
bool bundle_store(Arena *arena, Build *build, const ShellResult *result, Diag *diag);
// Records a test that is built for no device. The record holds this machine's features, which
// --run-only needs to decide about the test.
bool bundle_store_skip(const char *bundle, Arena *arena, const Source *source, Diag *diag);

// The build that suits the device best. It is an error if there is none.
bool bundle_find(const char *bundle, Arena *arena, const Source *source, const Device *device,
                 Build *build, Diag *diag);
// Says how the build commands ended. Refuses a stale build.
bool bundle_open(Arena *arena, const Build *build, ShellResult *result, Diag *diag);
// Fills `device` with the build's present device, but with the kind and features of the device that
// the build was made for. False if the record does not have those.
bool bundle_built_for(Arena *arena, const Build *build, Device *device);
bool bundle_is_version_1(const Build *build);
// Whether the build had stopped by the time it came to this place.
bool bundle_has_stopped(const Build *build, Place place);
int bundle_status(const Build *build, Place place);
// Puts the %t files in place as the run commands at `place` expect them; with NULL, as the build
// left them. Refuses damaged ones.
bool bundle_restore(Arena *arena, Build *build, const Place *place, Diag *diag);
// Sets the source's `built_with` to the features of the machine that built it.
void bundle_host_features(const char *bundle, Arena *arena, Source *source);
