// Launch scripts from the outside: parse one, learn what to build, run it.
#pragma once

#include "launch/runtime.h"
#include "model/device.h"

typedef struct LaunchScript LaunchScript;

typedef struct Macro {
    const char *name, *text;
} Macro;
typedef VEC(Macro) Macros;

// One compilation: a combination of FOR values, at one register file size.
typedef struct KernelBuild {
    Str source;
    const char *path; // of the source, for messages and includes
    Words options;    // a piglit test's own
    Words kernels;    // the names that are launched, as written
    int grf;          // 0: the compiler's choice
    bool must_fail;   // piglit's expect_build_fail
    Macros macros;    // the FOR values
} KernelBuild;
typedef VEC(KernelBuild) KernelBuilds;

// `format` is NULL or "piglit". NULL after a diagnostic. A script with no LAUNCH parses, since it
// may test a compile error; running it is the error.
LaunchScript *launch_script_parse(Arena *arena, const char *path, Str text, const char *format,
                                  Diag *diag);
// The same list in every process. ENDED_SELF_SKIPPED sets `reason`.
Ending launch_script_builds(Arena *arena, const LaunchScript *script, const Device *device,
                            KernelBuilds *builds, const char **reason, Diag *diag);
// Carries out the directives. Mismatches and errors go to the runtime's Diag.
Ending launch_script_run(Arena *arena, const LaunchScript *script, const Device *device,
                         Runtime *runtime, const char **reason);
// Whether it has an EXPECT.
bool launch_script_checks(const LaunchScript *script);
