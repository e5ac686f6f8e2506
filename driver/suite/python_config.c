#include "suite/python_config.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "suite/imported.h"

#include <sys/stat.h>

#define PYTHON_SUITE WORDS("site.cfg.py", "site.cfg", "cfg.py", "cfg")
#define PYTHON_LOCAL WORDS("local.cfg.py", "local.cfg")
#define SITE_TEMPLATE WORDS("site.cfg.py.in", "site.cfg.in")
#define YAML_LOCAL WORDS("local.yml")

// The first of these configuration files that is in the folder, or NULL.
static const char *find_config(const PythonCheck *check, const char *folder, Words kinds) {
    VEC_EACH (kind, &kinds) {
        const char *file = str_printf(check->scratch, "%s/%s.%s", folder, check->prefix, *kind);
        if (file_exists(file))
            return file;
    }
    return NULL;
}

static const char *in_sources(const PythonCheck *check, const FolderSettings *root,
                              const char *folder) {
    return path_clean(check->scratch,
                      path_join(check->scratch, root->config.suite->source_root, folder));
}

// Earlier versions of the import wrote lit.yml and lit.local.yml themselves, and kept no record of
// what they read. Gives the text of such a file, or else the empty text.
static Str earlier_import(const PythonCheck *check, const char *file) {
    Str text;
    bool is_one = file_read_text(check->scratch, file, MAX_CONFIG_BYTES, &text, NULL) &&
                  str_starts(text, STR("# Written by `gpulit import`"));
    return is_one ? text : (Str){0};
}

// The suite's lit.yml, or that of a build tree that it uses, if an earlier import wrote it. Or
// NULL.
static const char *earlier_root(const PythonCheck *check, const FolderSettings *root) {
    const char *found = NULL;
    VEC_EACH (file, &root->config.files)
        if (!root->import && earlier_import(check, file->path).len)
            found = file->path;
    return found;
}

static Import first_import(const PythonCheck *check, const char *folder) {
    Import import = {.input = folder};
    if (strcmp(check->prefix, "lit") != 0)
        import.options = words_copy(check->scratch, WORDS("--config-prefix", check->prefix));
    return import;
}

// The folder of the list that is `folder` or is above it, or NULL.
static const char *find_above(Words list, const char *folder) {
    VEC_EACH (each, &list)
        if (path_below(folder, *each))
            return *each;
    return NULL;
}

// Hints at the command that would import the suite's `folder`.
static void suggest_for_suite(const PythonCheck *check, const FolderSettings *root,
                              const char *folder) {
    Arena *arena = check->scratch;
    const Suite *suite = root->config.suite;
    if (root->import) {
        const char *left_out = find_above(root->import->left_out, folder);
        const char *also = left_out ? in_sources(check, root, left_out) : NULL;
        imported_suggest(arena, root->import,
                         also ? WORDS("--also", imported_shown_path(arena, also)) : (Words){0},
                         check->diag);
        return;
    }
    const char *earlier = earlier_root(check, root);
    Import import = first_import(check, path_folder(arena, earlier ? earlier : suite->file));
    // The import does not read `source_root` from a lit.yml, so it needs --sources.
    bool on_top = !earlier && !find_config(check, import.input, WORDS("site.cfg.py", "site.cfg")) &&
                  strcmp(import.input, suite->source_root) != 0;
    const char *sources = imported_shown_path(arena, suite->source_root);
    imported_suggest(arena, &import, on_top ? WORDS("--sources", sources) : (Words){0},
                     check->diag);
    if (earlier)
        diag_hint(check->diag, "add any -D, --lit and --python that the first import had");
}

static bool refuse(PythonCheck *check, const FolderSettings *root, const char *folder,
                   const char *file, const char *what) {
    if (!check->failed) {
        diag_report_error(check->diag, (Loc){file, 0}, "%s", what);
        suggest_for_suite(check, root, folder);
    }
    check->failed = true;
    return false;
}

static bool refuse_suite(PythonCheck *check, const char *python, const char *kind) {
    Import import = first_import(check, path_folder(check->scratch, python));
    diag_report_error(check->diag, (Loc){python, 0}, "this %s has no %s.yml", kind, check->prefix);
    imported_suggest(check->scratch, &import, (Words){0}, check->diag);
    if (find_config(check, import.input, SITE_TEMPLATE))
        diag_hint(check->diag, "for a build tree, add `--lit BUILD/bin/llvm-lit`, or else import "
                               "and run its folder there");
    check->failed = true;
    return false;
}

// Whether the Python file is newer than its import. An earlier import recorded nothing else to
// compare.
static bool is_newer(const char *python, const char *file) {
    // Allow some slack, since a checkout or a copy writes its files in any order.
    enum { SLACK_SECONDS = 60 };
    struct stat theirs, ours;
    return python && stat(python, &theirs) == 0 && stat(file, &ours) == 0 &&
           theirs.st_mtime > ours.st_mtime + SLACK_SECONDS;
}

bool python_check_no_suite(PythonCheck *check, const char *folder) {
    const char *python = find_config(check, folder, PYTHON_SUITE);
    return !python || find_config(check, folder, YAML_LOCAL) ||
           refuse_suite(check, python, "suite");
}

bool python_check_suite(PythonCheck *check, const FolderSettings *root) {
    const char *file = earlier_root(check, root);
    if (!file)
        return true;
    Words folders = WORDS(path_folder(check->scratch, file), root->config.suite->source_root);
    VEC_EACH (folder, &folders) {
        const char *python = find_config(check, *folder, PYTHON_SUITE);
        if (is_newer(python, file))
            return refuse(check, root, "", python, "this has changed since the import");
    }
    if (find_config(check, folders.items[0], PYTHON_SUITE)) {
        diag_warning(check->diag, (Loc){file, 0},
                     "an earlier gpulit imported this, and did not record what it rests on");
        suggest_for_suite(check, root, "");
    }
    return true;
}

bool python_check_no_nested(PythonCheck *check, const FolderSettings *root, const char *folder) {
    const char *source = in_sources(check, root, folder);
    const char *python = find_config(check, source, PYTHON_SUITE);
    if (!root->import || root->import->is_on_top)
        return !python || find_config(check, source, YAML_LOCAL) ||
               refuse_suite(check, python, "nested suite");
    const char *built = path_join(check->scratch, root->config.suite->exec_root, folder);
    python = python ? python : find_config(check, built, PYTHON_SUITE);
    return !python || find_above(root->import->failed, folder) ||
           refuse(check, root, folder, python, "this nested suite has not been imported");
}

// Whether the lit.local.yml files of an earlier import surely belong to this suite, and are
// complete.
static bool trusts_earlier_folders(const PythonCheck *check, const FolderSettings *root) {
    const char *file = earlier_root(check, root);
    return file && !str_has(earlier_import(check, file), STR("; see the preset")) &&
           strcmp(path_folder(check->scratch, file), root->config.suite->source_root) == 0;
}

bool python_check_folder(PythonCheck *check, const FolderSettings *root, const char *folder) {
    const char *source = in_sources(check, root, folder);
    const char *python = find_config(check, source, PYTHON_LOCAL);
    const char *own = find_config(check, source, YAML_LOCAL);
    if (own && earlier_import(check, own).len) {
        if (is_newer(python, own))
            return refuse(check, root, folder, python, "this has changed since the import");
        if (!python && find_config(check, root->config.suite->source_root, PYTHON_SUITE))
            return refuse(check, root, folder, own, "the Python file of this import is gone");
        if (python && !trusts_earlier_folders(check, root))
            return refuse(check, root, folder, own,
                          "an earlier gpulit imported this, perhaps for another build tree or "
                          "without all that its Python file says");
    }
    if (!python)
        return true;
    if (root->import)
        return words_has(root->import->files, python) || find_above(root->import->failed, folder) ||
               refuse(check, root, folder, python, "this has not been imported");
    return own ||
           refuse(check, root, folder, python,
                  str_printf(check->scratch, "this is not read, and there is no %s.local.yml here",
                             check->prefix));
}
