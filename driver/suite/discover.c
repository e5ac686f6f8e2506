#include "suite/discover.h"

#include "base/path.h"
#include "model/test_files.h"
#include "os/file.h"
#include "suite/cases.h"
#include "suite/ctest/build_tree.h"
#include "suite/ctest/tests.h"
#include "suite/imported.h"
#include "suite/load.h"
#include "suite/namesakes.h"
#include "suite/python_config.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

// A suite as it is being searched.
typedef struct Tree {
    FolderSettings *root;
    Map scopes;        // from a folder below the source root to its FolderSettings
    Map tests;         // from a path to its Test
    CtestTree *listed; // by ctest, once that has been asked
} Tree;

typedef struct Walker {
    Arena *arena, scratch;
    Discovery *discovery;
    const char *config_name, *local_name;
    Map params; // to Variable
    Map trees;  // from a lit.yml's real path to its Tree
    size_t matched;
    PythonCheck python;
    Diag *diag;
} Walker;

// The folders on the way down, by which a loop of links is seen.
typedef struct Ancestor {
    dev_t device;
    ino_t inode;
    const struct Ancestor *parent;
} Ancestor;

static const char *prefix_of(const Walker *walker) {
    const char *prefix = walker->discovery->options->config_prefix;
    return prefix ? prefix : "lit";
}

static PythonCheck *python_check(Walker *walker) {
    walker->python.scratch = &walker->scratch;
    return &walker->python;
}

static const char *config_in(Walker *walker, const char *folder) {
    const char *real = file_real_path(&walker->scratch, folder);
    return path_join(walker->arena, real ? real : folder, walker->config_name);
}

static Tree *add_tree(Walker *walker, FolderSettings *root) {
    Tree *tree = ARENA_NEW(&walker->scratch, Tree);
    tree->root = root;
    map_put(&walker->scratch, &walker->trees, str_of(root->config.suite->file), tree);
    VEC_PUSH(walker->arena, &walker->discovery->suites, root->config.suite);
    return tree;
}

// For a CTest tree with no lit.yml of its own. `shared` is its project's, or NULL.
static bool find_build_tree(Walker *walker, const char *folder, const char *shared, Tree **tree) {
    const char *file = config_in(walker, folder);
    if ((*tree = map_get(&walker->trees, str_of(file))))
        return true;
    FolderSettings *root = load_build_tree(walker->arena, walker->discovery, &walker->params, file,
                                           str_dup_name(walker->arena, shared), walker->diag);
    if (!shared)
        build_tree_warn_of_config(&walker->scratch, folder, walker->config_name, walker->diag);
    *tree = root ? add_tree(walker, root) : NULL;
    return root;
}

// `*tree` is NULL if the folder has no lit.yml.
static bool find_tree(Walker *walker, const char *folder, Tree **tree) {
    Arena *scratch = &walker->scratch;
    *tree = NULL;
    if (!file_exists(path_join(scratch, folder, walker->config_name)))
        return true;
    const char *file = config_in(walker, folder);
    if ((*tree = map_get(&walker->trees, str_of(file))))
        return true;
    FolderSettings *root =
        load_suite(walker->arena, walker->discovery, &walker->params, file, walker->diag);
    if (!root || !python_check_suite(python_check(walker), root))
        return false;
    *tree = add_tree(walker, root);
    return true;
}

static const char *source_path(Walker *walker, const Tree *tree, const char *path) {
    return path_join(&walker->scratch, tree->root->config.suite->source_root, path);
}

static const char *parent_of(Walker *walker, const char *path) {
    return strchr(path, '/') ? path_folder(&walker->scratch, path) : "";
}

static const FolderSettings *scope_of(Walker *walker, Tree *tree, const char *folder) {
    const FolderSettings *scope = map_get(&tree->scopes, str_of(folder));
    if (scope)
        return scope;
    scope = *folder ? scope_of(walker, tree, parent_of(walker, folder)) : tree->root;
    const char *absolute = source_path(walker, tree, folder);
    const char *file = path_join(&walker->scratch, absolute, walker->local_name);
    if (python_check_folder(python_check(walker), tree->root, folder))
        scope = load_local(walker->arena, walker->discovery, scope, folder, file, walker->diag);
    map_put(&walker->scratch, &tree->scopes, str_of(folder), (void *)scope);
    return scope;
}

static void keep_test(Walker *walker, Tree *tree, Test *test) {
    walker->matched++;
    if (map_get(&tree->tests, str_of(test->path)))
        return;
    map_put(&walker->scratch, &tree->tests, str_of(test->path), test);
    VEC_PUSH(walker->arena, &walker->discovery->tests, test);
}

static void add_test(Walker *walker, Tree *tree, Test test) {
    Test *added = ARENA_NEW(walker->arena, Test);
    *added = test;
    keep_test(walker, tree, added);
}

// For a suite whose tests ctest lists.
static bool add_listed(Walker *walker, Tree *tree, const char *path) {
    if (!tree->listed)
        tree->listed = ctest_open(walker->arena, &tree->root->config, tree->root->build_tree,
                                  walker->discovery, walker->diag);
    Tests tests;
    if (!tree->listed || !ctest_select(&walker->scratch, tree->listed, path, &tests, walker->diag))
        return false;
    VEC_EACH (test, &tests)
        keep_test(walker, tree, *test);
    return true;
}

static bool is_program(Walker *walker, const Tree *tree, const FolderSettings *scope,
                       const char *file) {
    VEC_EACH (pattern, &scope->programs)
        if (fnmatch(*pattern, path_base(file), 0) == 0)
            return access(source_path(walker, tree, file), X_OK) == 0 &&
                   !test_files_has_suffix(&scope->config, file);
    return false;
}

// `only` is the name of the one case that is wanted, or NULL.
static void add_file(Walker *walker, Tree *tree, const FolderSettings *scope, const char *file,
                     const char *only) {
    const char *name = path_base(file);
    if (!scope->standalone && (name[0] == '.' || test_files_is_excluded(&scope->config, name)))
        return;
    bool program = is_program(walker, tree, scope, file);
    if (!program && !scope->standalone && !test_files_has_suffix(&scope->config, name))
        return;
    file = str_dup(walker->arena, str_of(file));
    Test test = {&scope->config, file, file};
    if (program) {
        Tests cases = cases_of_program(walker->arena, &test);
        VEC_EACH (each, &cases)
            if (!only || !(*each)->test_case->name || strcmp((*each)->test_case->name, only) == 0)
                add_test(walker, tree, **each);
    } else if (!only) {
        add_test(walker, tree, test);
    } else if (scope->config.framework) {
        add_test(walker, tree, cases_one_of_source(walker->arena, test, only));
    }
}

static bool walk(Walker *walker, Tree *tree, const char *folder, const Ancestor *above);

// As in lit, a nested suite's lit.yml is looked for in the build tree first.
static bool enter(Walker *walker, Tree *tree, const char *folder, const Ancestor *above) {
    const Suite *suite = tree->root->config.suite;
    const char *source = source_path(walker, tree, folder);
    const Import *import = tree->root->import;
    Tree *nested = NULL;
    if (import && strcmp(import->folder, suite->source_root) != 0 &&
        !find_tree(walker, path_join(&walker->scratch, import->folder, folder), &nested))
        return false;
    if (!nested && strcmp(suite->exec_root, suite->source_root) != 0 &&
        !find_tree(walker, path_join(&walker->scratch, suite->exec_root, folder), &nested))
        return false;
    if (!nested && !find_tree(walker, source, &nested))
        return false;
    if (nested)
        return nested == tree || walk(walker, nested, "", above);
    if (strcmp(source, suite->exec_root) == 0)
        return true;
    if (!python_check_no_nested(python_check(walker), tree->root, folder))
        return false;
    return walk(walker, tree, folder, above);
}

static bool list_folder(Walker *walker, const char *path, Words *files, Words *folders) {
    DIR *listing = opendir(path);
    if (!listing)
        return diag_error(walker->diag, (Loc){path, 0}, "cannot list the folder: %s",
                          strerror(errno));
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat status;
        bool is_folder = entry->d_type == DT_DIR;
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
            is_folder =
                !fstatat(dirfd(listing), entry->d_name, &status, 0) && S_ISDIR(status.st_mode);
        // Reading a pipe or a device could block the whole run.
        else if (!is_folder && entry->d_type != DT_REG)
            continue;
        VEC_PUSH(&walker->scratch, is_folder ? folders : files,
                 str_dup(&walker->scratch, str_of(entry->d_name)));
    }
    closedir(listing);
    words_sort(files);
    words_sort(folders);
    return true;
}

static bool walk(Walker *walker, Tree *tree, const char *folder, const Ancestor *above) {
    if (tree->root->build_tree.program)
        return add_listed(walker, tree, folder);
    const char *absolute = source_path(walker, tree, folder);
    struct stat status = {0};
    stat(absolute, &status);
    for (const Ancestor *ancestor = above; ancestor; ancestor = ancestor->parent) {
        if (ancestor->device == status.st_dev && ancestor->inode == status.st_ino) {
            diag_warning(walker->diag, (Loc){absolute, 0},
                         "a loop of symbolic links leads back here; it is not followed");
            return true;
        }
    }
    Ancestor self = {status.st_dev, status.st_ino, above};
    const FolderSettings *scope = scope_of(walker, tree, folder);
    Words files = {0}, folders = {0};
    if (!scope->standalone && !list_folder(walker, absolute, &files, &folders))
        return false;
    VEC_EACH (name, &files)
        add_file(walker, tree, scope, path_join(&walker->scratch, folder, *name), NULL);
    VEC_EACH (name, &folders)
        if (!words_has(WORDS(".", "..", "Output", ".git", ".svn", ".gpulit"), *name) &&
            !test_files_is_excluded(&scope->config, *name) &&
            !enter(walker, tree, path_join(&walker->scratch, folder, *name), &self))
            return false;
    return true;
}

static void note_search(Walker *walker, const Tree *tree, const char *path) {
    VEC_PUSH(walker->arena, &walker->discovery->searched,
             (SearchedPath){tree->root->config.suite, str_dup(walker->arena, str_of(path))});
}

// `path` is a folder, a file, or a file and then the name of one of its cases.
static bool add_path(Walker *walker, Tree *tree, const char *path, const char *typed) {
    if (tree->root->build_tree.program && *path) {
        walker->discovery->named_files = true;
        return add_listed(walker, tree, path);
    }
    const char *file = path;
    while (*file && !file_exists(source_path(walker, tree, file)))
        file = parent_of(walker, file);
    bool is_folder = file_is_folder(source_path(walker, tree, file));
    if (is_folder && file != path)
        return diag_error(walker->diag, (Loc){typed, 0}, "there is no such file or folder");
    if (is_folder) {
        note_search(walker, tree, path);
        return walk(walker, tree, path, NULL);
    }
    const FolderSettings *scope = scope_of(walker, tree, parent_of(walker, file));
    if (scope->config.framework || scope->programs.count)
        note_search(walker, tree, path);
    else
        walker->discovery->named_files = true;
    add_file(walker, tree, scope, file, file == path ? NULL : path + strlen(file) + 1);
    return true;
}

static bool add_input(Walker *walker, const char *typed) {
    const char *path = file_absolute(&walker->scratch, typed), *folder = path, *shared;
    const char *build_tree = build_tree_of(&walker->scratch, path, walker->config_name, &shared);
    Tree *tree = NULL;
    for (;; folder = path_folder(&walker->scratch, folder)) {
        if (!find_tree(walker, folder, &tree))
            return false;
        if (tree)
            break;
        if (!python_check_no_suite(python_check(walker), folder))
            return false;
        if (build_tree && strcmp(folder, build_tree) == 0) {
            if (!find_build_tree(walker, folder, shared, &tree))
                return false;
            break;
        }
        if (strcmp(folder, "/") != 0)
            continue;
        if (!file_exists(path))
            return diag_error(walker->diag, (Loc){typed, 0}, "there is no such file or folder");
        diag_report_error(walker->diag, (Loc){typed, 0}, "no %s is here or in a folder above",
                          walker->config_name);
        if (file_exists(path_join(&walker->scratch, path, "CMakeCache.txt")))
            diag_hint(walker->diag,
                      "ctest has no tests here either, as the project's top "
                      "CMakeLists.txt has no enable_testing(); name the folder of its tests");
        else
            diag_hint(walker->diag, "`gpulit init` starts a suite");
        return false;
    }
    size_t before = walker->matched;
    if (!add_path(walker, tree, path_below(path, folder), typed))
        return false;
    if (walker->matched == before) {
        Words suffixes = tree->root->config.suffixes;
        diag_warning(walker->diag, NOWHERE, "input '%s' contained no tests", typed);
        if (!tree->listed)
            diag_hint(walker->diag, "the `suffixes` of %s are [%s]", tree->root->config.suite->file,
                      words_join(&walker->scratch, suffixes, ", "));
    }
    return true;
}

static void read_params(Walker *walker) {
    VEC_EACH (param, &walker->discovery->options->params) {
        Str name, value;
        str_cut(str_of(*param), '=', &name, &value);
        Variable *variable = ARENA_NEW(walker->arena, Variable);
        *variable = (Variable){str_dup(walker->arena, value), .is_param = true, .given = true};
        map_put(&walker->scratch, &walker->params, str_copy(walker->arena, name), variable);
    }
}

static void warn_of_unread_params(Walker *walker) {
    Words known = {0};
    VEC_EACH (tree, &walker->trees.entries)
        VEC_EACH (entry, &((Tree *)tree->value)->root->variables.entries)
            if (((Variable *)entry->value)->is_param && !((Variable *)entry->value)->given)
                VEC_PUSH(&walker->scratch, &known, entry->key.ptr);
    VEC_EACH (entry, &walker->params.entries) {
        // lit itself reads these two, so they need no configuration that does.
        if (((Variable *)entry->value)->read ||
            words_has_str(WORDS("output_limit", "use_normalized_slashes"), entry->key))
            continue;
        diag_warning(walker->diag, NOWHERE, "no configuration reads the parameter '%s'",
                     entry->key.ptr);
        const char *nearest = words_nearest(known, entry->key);
        if (nearest)
            diag_hint(walker->diag, "did you mean '%s'?", nearest);
    }
}

static Walker begin_walk(Arena *arena, Discovery *discovery, Diag *diag) {
    Walker walker = {arena, .discovery = discovery, .diag = diag};
    walker.config_name = str_printf(arena, "%s.yml", prefix_of(&walker));
    walker.local_name = str_printf(arena, "%s.local.yml", prefix_of(&walker));
    walker.python = (PythonCheck){.prefix = prefix_of(&walker), .diag = diag};
    read_params(&walker);
    return walker;
}

static const Test *find_file(Walker *walker, const char *path, Words presets) {
    Arena *arena = walker->arena;
    const char *folder = path;
    Tree *tree = NULL;
    while (!tree && strcmp(folder, "/") != 0) {
        folder = path_folder(arena, folder);
        if (!find_tree(walker, folder, &tree))
            return NULL;
    }
    const char *file = tree ? path_below(path, folder) : path_base(path);
    const char *absent = path_join(arena, path_folder(arena, path), walker->config_name);
    const FolderSettings *scope = tree ? scope_of(walker, tree, parent_of(walker, file))
                                       : load_presets(arena, walker->discovery, &walker->params,
                                                      absent, presets, walker->diag);
    if (!scope || scope->config.broken || walker->python.failed)
        return NULL;
    Test *test = ARENA_NEW(arena, Test);
    *test = (Test){&scope->config, file, file};
    return test;
}

const Test *discover_file(Arena *arena, Discovery *discovery, const char *path, Words presets,
                          Diag *diag) {
    Walker walker = begin_walk(arena, discovery, diag);
    const Test *test = find_file(&walker, file_absolute(arena, path), presets);
    arena_release(&walker.scratch);
    return test;
}

bool discover(Arena *arena, Discovery *discovery, Words paths, Diag *diag) {
    Walker walker = begin_walk(arena, discovery, diag);
    bool ok = true;
    VEC_EACH (path, &paths)
        ok = ok && add_input(&walker, *path) && !walker.python.failed;
    if (ok) {
        warn_of_unread_params(&walker);
        namesakes_tell_apart(arena, discovery, diag);
    }
    arena_release(&walker.scratch);
    return ok;
}
