#include "model/test_files.h"

#include <fnmatch.h>
#include <string.h>

static bool ends_with_any(const char *name, Words suffixes) {
    VEC_EACH (suffix, &suffixes)
        if (str_ends(str_of(name), str_of(*suffix)))
            return true;
    return false;
}

bool test_files_has_suffix(const Config *config, const char *name) {
    return ends_with_any(name, config->suffixes);
}

bool test_files_has_directives(const Config *config, const char *name) {
    return !ends_with_any(name, config->no_directives);
}

bool test_files_is_excluded(const Config *config, const char *name) {
    VEC_EACH (pattern, &config->excludes)
        if (strcmp(*pattern, name) == 0 ||
            (strpbrk(*pattern, "*?") && fnmatch(*pattern, name, 0) == 0))
            return true;
    return false;
}
