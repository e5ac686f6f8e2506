#include "model/test_files.h"

#include <fnmatch.h>
#include <string.h>

bool test_files_has_suffix(const Config *config, const char *name) {
    VEC_EACH (suffix, &config->suffixes)
        if (str_ends(str_of(name), str_of(*suffix)))
            return true;
    return false;
}

bool test_files_is_excluded(const Config *config, const char *name) {
    VEC_EACH (pattern, &config->excludes)
        if (strcmp(*pattern, name) == 0 ||
            (strpbrk(*pattern, "*?") && fnmatch(*pattern, name, 0) == 0))
            return true;
    return false;
}
