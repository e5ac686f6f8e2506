#include "bundle/bundle_sources.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/path.h"
#include "model/test_files.h"
#include "os/file.h"
#include "suite/namesakes.h"

#include <sys/stat.h>

typedef struct Copier {
    Arena arena;
    Map done; // what has been copied, so that a loop of links ends
    Diag *diag;
} Copier;

static bool copy_file(const char *from, const char *to, Diag *diag) {
    struct stat status;
    if (stat(from, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    Arena arena = {0};
    Str bytes;
    bool ok =
        file_read(&arena, from, MAX_DATA_BYTES, &bytes, diag) && file_publish(to, bytes, diag);
    if (ok && status.st_mode & S_IXUSR)
        chmod(to, 0755);
    arena_release(&arena);
    return ok;
}

static bool first_visit(Copier *copier, const char *key) {
    if (!key || map_get(&copier->done, str_of(key)))
        return false;
    map_put(&copier->arena, &copier->done, str_copy(&copier->arena, str_of(key)), copier);
    return true;
}

// With a `config`, copies `Inputs` and the files that are not tests. Without, copies everything.
static bool copy_folder(Copier *copier, const char *from, const char *to, const Config *config) {
    Arena *arena = &copier->arena;
    Words names;
    if (!first_visit(copier, config ? to : file_real_path(arena, from)))
        return true;
    bool ok = folder_list(arena, from, &names, copier->diag);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        const char *source = path_join(arena, from, name), *copy = path_join(arena, to, name);
        if (file_is_folder(source))
            ok = (config && strcmp(name, "Inputs") != 0) || copy_folder(copier, source, copy, NULL);
        else if (!config || test_files_is_excluded(config, name) ||
                 (name[0] != '.' && !test_files_has_suffix(config, name)))
            ok = copy_file(source, copy, copier->diag);
    }
    return ok;
}

// Copies the files of the suite that a test names, as in `%S/data/x` or `file("data/x.npy")`.
static bool copy_named(Copier *copier, const Test *test, const char *from, const char *root) {
    Arena scratch = {0};
    Str text = {0};
    file_read(&scratch, from, MAX_SOURCE_BYTES, &text, NULL);
    bool ok = true;
    Words openings = WORDS("%S/", "%/S/", "%p/", "file(\"");
    VEC_EACH (opening, &openings) {
        for (const char *at = text.ptr; ok && at && (at = strstr(at, *opening));) {
            at += strlen(*opening);
            const char *name = str_dup(&scratch, (Str){at, strcspn(at, " \t\r\n\"';|&<>),")});
            // A name with a substitution could be any file of its folder, so copy that folder.
            bool is_pattern = strchr(name, '%');
            if (is_pattern)
                name = path_folder(&scratch,
                                   str_printf(&scratch, "%.*sx", (int)strcspn(name, "%"), name));
            const char *path =
                path_clean(&scratch, path_join(&scratch, path_folder(&scratch, from), name));
            const char *below = path_below(path, test->config->suite->source_root);
            if (below && is_pattern)
                ok = !file_is_folder(path) ||
                     copy_folder(copier, path,
                                 path_clean(&scratch, path_join(&scratch, root, below)),
                                 test->config);
            else if (below && !test_files_has_suffix(test->config, name) &&
                     first_visit(copier, str_printf(&copier->arena, "named %s", path)))
                ok = copy_file(path, path_join(&scratch, root, below), copier->diag);
        }
    }
    arena_release(&scratch);
    return ok;
}

bool bundle_is_named_after_folder(const Suite *suite) {
    return *suite->name && strcmp(suite->name, path_base(suite->source_root)) == 0;
}

// A suite with no `name:` is called after its folder, so its copy must be in one of the same name.
static const char *copy_of_suite(Arena *arena, const char *bundle, const Suite *suite) {
    if (bundle_is_named_after_folder(suite))
        return str_printf(arena, "%s/suites/%s", bundle, suite->name);
    return str_printf(arena, "%s/suites/%.12s", bundle,
                      hash_hex(hash_of(str_of(suite->name))).text);
}

static bool copy_test(Copier *copier, const char *bundle, const Test *test) {
    Arena *arena = &copier->arena;
    const Suite *suite = test->config->suite;
    if (strcmp(path_folder(arena, suite->file), suite->source_root) != 0)
        return true;
    const char *root = copy_of_suite(arena, bundle, suite);
    const char *from = path_join(arena, suite->source_root, test->file);
    const char *to = path_join(arena, root, test->file);
    bool ok = copy_file(from, to, copier->diag) && copy_named(copier, test, from, root);
    if (ok && suite->shared_name && first_visit(copier, str_printf(arena, "name %s", root)))
        ok = namesakes_mark_copy(suite, root, copier->diag);
    while (ok && strlen(from) > strlen(suite->source_root)) {
        from = path_folder(arena, from);
        to = path_folder(arena, to);
        ok = copy_folder(copier, from, to, test->config);
    }
    return ok;
}

// A bundle inside a suite would otherwise add its copies to that suite's tests.
static bool hide_from_suite(Copier *copier, const char *bundle, const Test *test) {
    Arena *arena = &copier->arena;
    const char *below = path_below(bundle, test->config->suite->source_root);
    if (!below || !*below || !first_visit(copier, "hidden"))
        return true;
    const char *path = path_join(arena, bundle, "lit.local.yml");
    return file_exists(path) ||
           file_publish(path, STR("excludes: [builds, suites]\n"), copier->diag);
}

bool bundle_sources_store(const char *bundle, Tests tests, Diag *diag) {
    Copier copier = {.diag = diag};
    bool ok = folder_make(bundle, diag);
    for (size_t i = 0; ok && i < tests.count; i++)
        ok = hide_from_suite(&copier, bundle, tests.items[i]) &&
             copy_test(&copier, bundle, tests.items[i]);
    arena_release(&copier.arena);
    return ok;
}

bool bundle_sources_list(Arena *arena, const char *bundle, Words *paths, Diag *diag) {
    const char *folder = path_join(arena, bundle, "suites");
    if (!folder_list(arena, folder, paths, NULL) || !paths->count) {
        diag_report_error(diag, (Loc){bundle, 0}, "this bundle carries no copy of its tests");
        diag_hint(diag, "name their folder too: gpulit --run-only --bundle DIR PATH");
        return false;
    }
    VEC_EACH (path, paths)
        *path = path_join(arena, folder, *path);
    return true;
}
