// A test's file, read and parsed.
#pragma once

#include "model/test.h"
#include "script/directives.h"

typedef struct Source {
    const Test *test;
    TestPaths paths;
    Str text;
    Script script;
    const char *launch_format; // as in Config, for this file
    Clause launch_source;      // the path after SOURCE:, as written; no text if there is none
    const char *suffix;        // which chooses its toolchains: that path's, or else the file's own
    Features built_with;       // under --run-only: the building machine's, such as its compilers
} Source;

// The feature that presets set on a machine that builds. It must not travel in a bundle to the
// machine that runs.
#define FEATURE_BUILD_MODE "build-mode"

bool source_load(Arena *arena, const Test *test, Source *source, Diag *diag);
// Its REQUIRES, UNSUPPORTED and XFAIL expressions.
Clauses source_conditions(Arena *arena, const Source *source);
