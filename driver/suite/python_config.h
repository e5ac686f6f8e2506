// Stops a run that would silently ignore one of lit's Python configuration files, which gpulit does
// not read. Each must have been imported, or have a hand-written lit.yml or lit.local.yml beside
// it.
#pragma once

#include "suite/loader.h"

typedef struct PythonCheck {
    Arena *scratch;
    const char *prefix; // `lit`, or the value of --config-prefix
    Diag *diag;
    bool failed; // an error was reported. One is enough: its hint mends the whole suite
} PythonCheck;

// Each is false after an error. `root` holds the settings of a suite's lit.yml.

// For a folder with no lit.yml, on the way up from a path.
bool python_check_no_suite(PythonCheck *check, const char *folder);
// For a suite that was just read.
bool python_check_suite(PythonCheck *check, const FolderSettings *root);
// For a folder of the suite that has no lit.yml. `folder` is relative to the source root.
bool python_check_no_nested(PythonCheck *check, const FolderSettings *root, const char *folder);
// For any folder of the suite, from the source root.
bool python_check_folder(PythonCheck *check, const FolderSettings *root, const char *folder);
