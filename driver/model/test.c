#include "model/test.h"

#include "base/hash.h"
#include "base/path.h"
#include "os/file.h"

const char *test_name(Arena *arena, const Test *test) {
    return str_printf(arena, "%s :: %s", test->config->suite->name, test->path);
}

const char *test_file_name(Arena *arena, const Test *test) {
    return str_printf(arena, "%s :: %s", test->config->suite->name, test->file);
}

// A spare folder ends in Output too, for the tests that check how %t ends.
TestPaths test_paths(Arena *arena, const Test *test) {
    const Suite *suite = test->config->suite;
    const char *folder = path_folder(arena, path_join(arena, suite->exec_root, test->file));
    const char *spare =
        test->spare_folder ? str_printf(arena, "/Output/.run-%d", test->spare_folder) : "";
    return (TestPaths){
        .source = path_join(arena, suite->source_root, test->file),
        .folder = folder,
        .temp = str_printf(arena, "%s%s/Output/%s.tmp", test->temp_root ? test->temp_root : folder,
                           spare, path_base(test->file)),
    };
}

const char *test_case_temp(Arena *arena, const Test *test, TestPaths paths) {
    return str_printf(arena, "%s.%.12s", paths.temp, hash_hex(hash_of(str_of(test->path))).text);
}

bool test_owns_file(Arena *arena, TestPaths paths, const char *name) {
    Str own = str_of(path_base(paths.temp));
    if (!str_starts(str_of(name), own))
        return false;
    // Each file that gpulit names after a test has one of these after the test's name.
    Words endings = WORDS(".tmp", ".script", ".builds", ".launch-", ".recover");
    for (const char *dot = strchr(name + own.len, '.'); dot && words_occur_in(endings, str_of(dot));
         dot = strchr(dot + 1, '.')) {
        const char *other =
            str_printf(arena, "%s/%.*s", path_folder(arena, paths.source), (int)(dot - name), name);
        if (file_exists(other))
            return false;
    }
    return true;
}
