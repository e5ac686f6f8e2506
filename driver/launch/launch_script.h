// The public interface of launch scripts: parse one, list its builds, run it. Scripts run in a
// slot, or in `gpulit launch`; the coordinator only parses them.
#pragma once

#include "launch/model.h"
#include "launch/report.h"

// `format` is as in launch/registry.h. NULL after a diagnostic. A script with no LAUNCH
// parses, since it may test a compile error; running it is the error.
LaunchScript *launch_script_parse(Arena *arena, const char *path, Str text, const char *format,
                                  Diag *diag);
// The last path after SOURCE:, as written, without parsing the rest. No text if there is none.
Clause launch_script_source(Arena *arena, const char *path, Str text, const char *format);
// Likewise the name in each file("..."), and those after SOURCE: but the last.
Clauses launch_script_files(Arena *arena, const char *path, Str text, const char *format);
// ENDED_SELF_SKIPPED sets `reason`.
Ending launch_script_builds(Arena *arena, const LaunchScript *script, const Device *device,
                            KernelBuilds *builds, const char **reason, Diag *diag);
// Checks that every launch names a kernel and gives it fitting arguments. Of the runtime's
// functions it needs only `find_kernel`.
Ending launch_script_match(Arena *arena, const LaunchScript *script, const Device *device,
                           Runtime *runtime, LaunchReport *report);
// The same, and then carries out the directives. Messages go to the runtime's Diag.
Ending launch_script_run(Arena *arena, const LaunchScript *script, const Device *device,
                         Runtime *runtime, LaunchReport *report);
// Whether a wrong kernel can make it fail, or it says that running is enough.
bool launch_script_checks(const LaunchScript *script);
// The same, with an error if not.
bool launch_script_demand_check(const LaunchScript *script, Diag *diag);
