// Which files a configuration takes for tests, going by their names.
#pragma once

#include "model/config.h"

// Whether the name ends with one of the `suffixes`. A suffix need not start at the last dot.
bool test_files_has_suffix(const Config *config, const char *name);
// Whether `excludes` has this name of a file or a folder, or a pattern that matches it.
bool test_files_is_excluded(const Config *config, const char *name);
// False for a file that `no_directives` covers.
bool test_files_has_directives(const Config *config, const char *name);
