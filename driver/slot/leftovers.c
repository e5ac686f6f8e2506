#include "slot/leftovers.h"

#include "base/path.h"
#include "os/file.h"
#include "suite/test_case.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

Leftovers leftovers_make(Arena *arena) {
    return (Leftovers){folder_index_new(arena, ".tmp")};
}

// A test may leave a folder that even its owner cannot list or change.
static void open_up(Arena *arena, const char *path) {
    struct stat status;
    Words names;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    chmod(path, S_IRWXU);
    folder_list(arena, path, &names, NULL);
    VEC_EACH (name, &names)
        open_up(arena, path_join(arena, path, *name));
}

static bool remove_path(Leftovers *leftovers, Arena *arena, const char *path, Diag *diag) {
    if (remove(path) != 0) {
        if (errno == ENOENT)
            return true;
        open_up(arena, path);
        if (!folder_remove(path, diag))
            return false;
    }
    VEC_PUSH(arena, &leftovers->removed, path);
    return true;
}

bool leftovers_remove(Leftovers *leftovers, Arena *arena, const Source *source, Diag *diag) {
    const Test *test = source->test;
    leftovers->removed = (Words){0};
    if (!test->config->suite->backends.count)
        return true;
    bool is_case = test->test_case && !test->test_case->wanted;
    const char *start = is_case ? test_case_temp(arena, test, source->paths) : source->paths.temp;
    const char *folder = path_folder(arena, start);
    Words names = folder_index_find(leftovers->index, arena, folder, path_base(start),
                                    leftovers->test_has_run);
    leftovers->test_has_run = true;
    VEC_EACH (name, &names)
        if (test_owns_file(arena, source->paths, *name) &&
            !remove_path(leftovers, arena, path_join(arena, folder, *name), diag))
            return false;
    return true;
}

Str leftovers_explain(const Leftovers *leftovers, Arena *arena, Str log, bool is_retry) {
    VEC_EACH (path, &leftovers->removed) {
        if (!is_retry && file_exists(*path))
            continue;
        Buf noted = {0};
        buf_add(&noted, log);
        buf_end_line(&noted);
        buf_printf(&noted,
                   "# note: %s was removed before this attempt, like all %%t files; keep a file "
                   "that must last under %%{t:folder}/\n",
                   path_base(*path));
        return buf_finish(&noted, arena);
    }
    return log;
}
