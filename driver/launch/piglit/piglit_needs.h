// Whether a piglit test applies to a device, and how it is built there.
#pragma once

#include "launch/model.h"

// What the [config] section asks of the device and of the build.
typedef struct PiglitNeeds {
    const char *unsupported;          // a form that we cannot run, or NULL
    int64_t version_min, version_max; // of OpenCL C, times ten; 0 is no bound
    Clause platform_regex, device_regex;
    Words platform_extensions, device_extensions;
    bool images, build_fails;
    Words options;
} PiglitNeeds;

// As in ScriptFormat, for a script whose details are a PiglitNeeds.
Ending piglit_admit(Arena *arena, const LaunchScript *script, const Device *device,
                    const char **reason, Diag *diag);
void piglit_adjust_build(Arena *arena, const LaunchScript *script, const Device *device,
                         KernelBuild *build);
