// piglit's OpenCL program tests: a `.cl` file with a `/*! ... !*/` block, or a `.program_test`.
#pragma once

#include "launch/parse.h"

// What the [config] section asks of the device and of the build.
struct PiglitNeeds {
    const char *unsupported;          // a form that we cannot run, or NULL
    int64_t version_min, version_max; // of OpenCL C, times ten; 0 is no bound
    Clause platform_regex, device_regex;
    Words platform_extensions, device_extensions;
    bool images, build_fails;
    Words options;
    Clause kernel; // it must exist, even if no [test] uses it
};

// Reads `script->source` as such a test, and replaces it with the program's text.
bool piglit_read(Arena *arena, LaunchScript *script, Diag *diag);
// ENDED_SELF_SKIPPED, with a reason, where the test does not apply.
Ending piglit_admit(Arena *arena, const PiglitNeeds *needs, const Device *device,
                    const char **reason, Diag *diag);
void piglit_adjust_build(Arena *arena, const PiglitNeeds *needs, const Device *device,
                         KernelBuild *build);
