// What a build holds for each %{launch} of its test.
#pragma once

#include "bundle/bundle.h"
#include "launch/report.h"
#include "shell/launch_uses.h"

typedef struct BuiltLaunch {
    const char *artifact; // the built file; NULL if it is left to be built when it runs
    Words folders;        // where the build's working folder may be on this machine
    bool failed;          // the build failed, and `report` says why
    LaunchReport report;
} BuiltLaunch;

// The file that the launch is to be built into.
const char *bundle_artifact(Arena *arena, const Build *build, const LaunchUse *use);
// Records how the launch's build ended in the folder `cwd`. A compile error is stored like any
// other outcome, since a test may expect one.
bool bundle_store_launch(Arena *arena, const Build *build, const LaunchUse *use, const char *cwd,
                         const LaunchReport *report, Diag *diag);
void bundle_leave_launch(const Build *build, const LaunchUse *use);

// Completes the migration of a record of version 1, which had no list of launches.
void bundle_list_old_launches(Arena *arena, const Build *build, LaunchUses uses);
// Finds what was built for a launch. It is an error if the RUN line had other launches at build
// time.
bool bundle_find_launch(Arena *arena, const Build *build, const LaunchUse *use, BuiltLaunch *built,
                        Diag *diag);
