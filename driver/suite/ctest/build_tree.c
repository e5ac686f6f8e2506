#include "suite/ctest/build_tree.h"

#include "base/bounds.h"
#include "base/path.h"
#include "base/yaml_tree.h"
#include "os/file.h"

#include <unistd.h>

#define CACHE_FILE "CMakeCache.txt"

static bool holds(Arena *arena, const char *folder, const char *name) {
    return file_exists(path_join(arena, folder, name));
}

bool build_tree_has_tests(Arena *arena, const char *folder) {
    return holds(arena, folder, "CTestTestfile.cmake");
}

// The nearest folder at or above `folder` that holds the file, or NULL.
static const char *find_above(Arena *arena, const char *folder, const char *name) {
    while (!holds(arena, folder, name)) {
        if (strcmp(folder, "/") == 0)
            return NULL;
        folder = path_folder(arena, folder);
    }
    return folder;
}

// Empty if the file cannot be read.
static Str text_of(Arena *arena, const char *folder, const char *name) {
    Str text = {0};
    file_read_text(arena, path_join(arena, folder, name), MAX_CONFIG_BYTES, &text, NULL);
    return text;
}

// The rest of the first line that begins with `start`.
static Str find_line(Str text, const char *start) {
    for (Str line; str_next_line(&text, &line);)
        if (str_skip(&line, str_of(start)))
            return line;
    return STR("");
}

CmakeCache build_tree_cache(Arena *arena, const char *root) {
    const char *top = find_above(arena, root, CACHE_FILE);
    return (CmakeCache){top ? text_of(arena, top, CACHE_FILE) : STR("")};
}

const char *build_tree_variable(Arena *arena, CmakeCache cache, const char *name) {
    Str type, value;
    str_cut(find_line(cache.text, str_printf(arena, "%s:", name)), '=', &type, &value);
    return str_dup(arena, value);
}

double build_tree_timeout(Arena *arena, const char *root) {
    const char *newer = "CTestConfiguration.ini";
    const char *file = holds(arena, root, newer) ? newer : "DartConfiguration.tcl";
    double seconds;
    return str_to_real(str_trim(find_line(text_of(arena, root, file), "TimeOut:")), &seconds) &&
                   seconds > 0
               ? seconds
               : 0;
}

// Parses a lit.yml without applying it. NULL if it is malformed, which is reported when it is
// loaded.
static const YamlNode *peek(Arena *arena, const char *file) {
    Str text;
    Diag unheard = {0};
    const YamlNode *top = file_read_text(arena, file, MAX_CONFIG_BYTES, &text, NULL)
                              ? yaml_tree_parse(arena, file, text, &unheard)
                              : NULL;
    diag_release(&unheard);
    return top;
}

// Whether a lit.yml has ctest in its `use`. This only parses it, since loading would run its
// commands and probe devices. One that cannot be parsed counts too, so that it is loaded and its
// error stops the run.
static bool is_for_trees(Arena *arena, const char *file) {
    const YamlNode *top = peek(arena, file), *use = yaml_tree_get(top, "use");
    if (!use)
        return !top;
    VEC_EACH (item, &use->list)
        if (strcmp((*item)->text, "ctest") == 0)
            return true;
    return strcmp(use->text, "ctest") == 0;
}

// Whether a path in a build tree belongs to the ordinary suite above it. It does unless it could
// name ctest's tests, being a folder with tests or a program, and the suite has no `programs`.
static bool keeps_path(Arena *arena, const char *file, const char *path) {
    while (!file_exists(path))
        path = path_folder(arena, path);
    bool may_be_ctests =
        file_is_folder(path) ? build_tree_has_tests(arena, path) : access(path, X_OK) == 0;
    return !may_be_ctests || yaml_tree_get(peek(arena, file), "programs");
}

// The configuration file beside the top CMakeLists.txt, or NULL.
static const char *config_of_sources(Arena *arena, const char *root, const char *config_name) {
    const char *sources =
        build_tree_variable(arena, build_tree_cache(arena, root), "CMAKE_HOME_DIRECTORY");
    return *sources && holds(arena, sources, config_name) ? path_join(arena, sources, config_name)
                                                          : NULL;
}

void build_tree_warn_of_config(Arena *arena, const char *root, const char *config_name,
                               Diag *diag) {
    const char *file = config_of_sources(arena, root, config_name);
    if (file)
        diag_warning(diag, (Loc){file, 0},
                     "this does not apply to the tests in %s, since its `use` lacks ctest", root);
}

void build_tree_warn_of_commands(Arena *arena, const char *root, Diag *diag) {
    const char *file = path_join(arena, root,
                                 holds(arena, root, "CTestCustom.cmake") ? "CTestCustom.cmake"
                                                                         : "CTestCustom.ctest");
    Words names = WORDS("CTEST_CUSTOM_PRE_TEST", "CTEST_CUSTOM_POST_TEST");
    Str text = {0}, line, comment;
    file_read_text(arena, file, MAX_CONFIG_BYTES, &text, NULL);
    for (int number = 1; str_next_line(&text, &line); number++) {
        str_cut(line, '#', &line, &comment);
        if (!words_occur_in(names, line))
            continue;
        diag_warning(diag, (Loc){file, number},
                     "commands before and after the tests are not honoured");
        diag_hint(diag, "make them tests, with FIXTURES_SETUP and FIXTURES_CLEANUP");
        return;
    }
}

const char *build_tree_of(Arena *arena, const char *path, const char *config_name,
                          const char **config) {
    const char *root = NULL, *folder = path;
    for (;; folder = path_folder(arena, folder)) {
        if (build_tree_has_tests(arena, folder))
            root = folder;
        if (holds(arena, folder, config_name)) {
            *config = path_join(arena, folder, config_name);
            return root && root != folder && is_for_trees(arena, *config) ? root : NULL;
        }
        if (str_is(str_of(folder), "/") || (root && holds(arena, folder, CACHE_FILE)))
            break;
    }
    if (!root)
        return NULL;
    const char *above = find_above(arena, folder, config_name);
    *config = above ? path_join(arena, above, config_name) : NULL;
    if (*config && is_for_trees(arena, *config))
        return root;
    if (*config && keeps_path(arena, *config, path))
        return NULL;
    *config = config_of_sources(arena, root, config_name);
    if (*config && !is_for_trees(arena, *config))
        *config = NULL;
    return root;
}
