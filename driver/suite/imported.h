// What `gpulit import` leaves beside a lit.yml: the settings in lit.imported.yml, and in
// lit.imported.lock the files and answers that they depend on.
#pragma once

#include "suite/loader.h"

typedef struct Import {
    const char *folder; // that holds the two files
    Words options;      // of `gpulit import`
    const char *input;  // the folder that it was given
    Words files;        // the configuration files that it read
    Words left_out;     // excluded folders that it did not enter, from the source root
    Words failed;       // folders whose Python files failed
    // A hand-written lit.yml replaces the Python root; nested suites are not covered.
    bool is_on_top;
} Import;

// Finds the imported settings for the YAML `file`, whose top is `root`, and checks that they are
// still up to date. `settings->loc.file` stays NULL if it has none. False after a diagnostic.
bool imported_read(Loader *loader, const char *file, const YamlNode *root, Clause *settings);
// Hints at the command that makes the import again, with `more` options.
void imported_suggest(Arena *arena, const Import *import, Words more, Diag *diag);
// The path as the user would type it here.
const char *imported_shown_path(Arena *arena, const char *path);
