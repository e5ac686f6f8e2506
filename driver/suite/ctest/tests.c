#include "suite/ctest/tests.h"

#include "base/map.h"
#include "base/path.h"
#include "os/file.h"
#include "suite/cases.h"
#include "suite/ctest/build_tree.h"
#include "suite/ctest/listing.h"
#include "suite/ctest/relations.h"
#include "suite/test_case.h"
#include "suite/ties.h"

#include <unistd.h>

const char *const ctest_preset = "ctest";

struct CtestTree {
    const Config *config;
    CtestQuery query;
    Tests tests;
};

// A multi-configuration tree needs a configuration: without one, ctest silently lists no tests. It
// also drops some if the name is in another case, so the tree's spelling is used.
static bool check_configuration(Arena *arena, CmakeCache cache, CtestQuery *query, Diag *diag) {
    if (!strstr(build_tree_variable(arena, cache, "CMAKE_GENERATOR"), "Multi-Config"))
        return true;
    Words known = words_split(
        arena, str_of(build_tree_variable(arena, cache, "CMAKE_CONFIGURATION_TYPES")), ";");
    VEC_EACH (name, &known) {
        if (strcasecmp(*name, query->configuration) == 0) {
            query->configuration = *name;
            return true;
        }
    }
    return diag_error(diag, (Loc){query->root, 0},
                      "this tree has the configurations %s; choose one with -D config=NAME",
                      words_join(arena, known, ", "));
}

// Tests of different folders may have one name. The later ones are numbered.
static const char *unique_name(Arena *arena, Map *taken, const char *name) {
    const char *unique = name;
    for (int number = 2; map_get(taken, str_of(unique)); number++)
        unique = str_printf(arena, "%s (%d)", name, number);
    map_put(arena, taken, str_of(unique), taken);
    return unique;
}

static Tests make_tests(Arena *arena, const Config *config, CtestEntries entries) {
    Tests tests = {0};
    Map taken = {0};
    VEC_EACH (entry, &entries) {
        TestCase *test_case = ARENA_NEW(arena, TestCase);
        *test_case = (TestCase){entry->name, entry->labels, entry->disabled, .prebuilt = true,
                                .entry = entry};
        const char *name = unique_name(arena, &taken, entry->name);
        Test *test = ARENA_NEW(arena, Test);
        *test = (Test){config, name, name, test_case};
        VEC_PUSH(arena, &tests, test);
    }
    return tests;
}

typedef struct Holders {
    const CtestEntry *first;
    size_t count;
} Holders;

static void count_holder(Arena *arena, Map *holders, const char *property,
                         const CtestEntry *entry) {
    Holders *known = map_get(holders, str_of(property));
    if (!known) {
        known = ARENA_NEW(arena, Holders);
        known->first = entry;
        map_put(arena, holders, str_of(property), known);
    }
    known->count++;
}

static void warn_of_properties(const Suite *suite, CtestEntries entries, Diag *diag) {
    const char *cards = "property RESOURCE_GROUPS";
    Arena arena = {0};
    Map holders = {0};
    VEC_EACH (entry, &entries) {
        VEC_EACH (property, &entry->unhonoured)
            count_holder(&arena, &holders, *property, entry);
        if (entry->cards.count && !suite->backends.count)
            count_holder(&arena, &holders, cards, entry);
    }
    VEC_EACH (each, &holders.entries) {
        const Holders *known = each->value;
        diag_warning(diag, known->first->loc, "the %s of '%s'%s is not honoured", each->key.ptr,
                     known->first->name,
                     known->count > 1 ? str_printf(&arena, " and %zu more", known->count - 1) : "");
        if (each->key.ptr == cards)
            diag_hint(diag,
                      "tests get cards once a lit.yml names a back end: `use: [ctest, cuda]`");
    }
    arena_release(&arena);
}

static void warn_of_idle_rules(const Config *config, Tests tests, Diag *diag) {
    VEC_EACH (rule, &config->case_rules) {
        RegexFound found = REGEX_NO;
        for (size_t i = 0; found == REGEX_NO && i < tests.count; i++)
            found = cases_rule_fits(rule, tests.items[i]->test_case, diag);
        if (found == REGEX_NO)
            diag_warning(diag, rule->loc, "no test of the tree has this rule's name and labels");
    }
}

// Prefers the ctest of the CMake that made the tree, which supports all that the tree uses.
static const char *choose_program(Arena *arena, CmakeCache cache, const char *wanted) {
    if (*wanted)
        return strchr(wanted, '/') ? file_absolute(arena, wanted) : wanted;
    const char *own = build_tree_variable(arena, cache, "CMAKE_CTEST_COMMAND");
    return access(own, X_OK) == 0 ? own : "ctest";
}

const char *ctest_project_name(Arena *arena, const char *root) {
    const char *project =
        build_tree_variable(arena, build_tree_cache(arena, root), "CMAKE_PROJECT_NAME");
    return *project ? project : path_base(root);
}

CtestTree *ctest_open(Arena *arena, Config *config, CtestQuery wish, const Discovery *discovery,
                      Diag *diag) {
    const Suite *suite = config->suite;
    const char *root = suite->source_root;
    if (!build_tree_has_tests(arena, root)) {
        diag_report_error(diag, (Loc){root, 0}, "this folder has no CTestTestfile.cmake");
        diag_hint(diag, "give gpulit the build folder, or name that with `source_root:` in %s",
                  suite->file);
        return NULL;
    }
    if (discovery->mode == MODE_BUILD_ONLY || discovery->mode == MODE_RUN_ONLY) {
        diag_report_error(diag, (Loc){root, 0}, "a CTest tree has no build phase and no bundle");
        diag_hint(diag, "build it with CMake, and run it without --build-only and --run-only");
        return NULL;
    }
    CtestTree *tree = ARENA_NEW(arena, CtestTree);
    *tree = (CtestTree){config, wish};
    tree->query.root = root;
    CmakeCache cache = build_tree_cache(arena, root);
    tree->query.program = choose_program(arena, cache, wish.program);
    // Give tests the user's temporary folder, as ctest does.
    config->env = env_with_temp_of(arena, config->env, discovery->original_env);
    CtestEntries entries;
    if (!check_configuration(arena, cache, &tree->query, diag) ||
        !listing_ask(arena, &tree->query, config->env, root, NULL, &entries, diag))
        return NULL;
    if (!config->timeout)
        config->timeout = build_tree_timeout(arena, root);
    warn_of_properties(suite, entries, diag);
    build_tree_warn_of_commands(arena, root, diag);
    tree->tests = make_tests(arena, config, entries);
    if (!*wish.labels && !*wish.labels_out)
        warn_of_idle_rules(config, tree->tests, diag);
    return relations_tie(arena, tree->tests, diag) ? tree : NULL;
}

static Str identity_of(Arena *arena, const CtestEntry *entry) {
    return str_of(str_printf(arena, "%s\n%s", entry->name, entry->folder));
}

bool ctest_select(Arena *arena, const CtestTree *tree, const char *path, Tests *tests, Diag *diag) {
    *tests = *path ? (Tests){0} : tree->tests;
    if (!*path)
        return true;
    Arena scratch = {0};
    const char *folder = path_join(&scratch, tree->query.root, path);
    bool is_folder = build_tree_has_tests(&scratch, folder);
    CtestEntries below = {0};
    bool ok = !is_folder ||
              listing_ask(&scratch, &tree->query, tree->config->env, folder, NULL, &below, diag);
    Map listed = {0};
    VEC_EACH (entry, &below)
        map_put(&scratch, &listed, identity_of(&scratch, entry), entry);
    Words names = {0};
    VEC_EACH (test, &tree->tests) {
        // Clean the name as the path was cleaned, since a name may have slashes anywhere.
        const char *name = path_clean(&scratch, str_printf(&scratch, "./%s", (*test)->path));
        VEC_PUSH(&scratch, &names, (*test)->path);
        if (strcmp(name, path) == 0 || map_get(&listed, identity_of(&scratch, test_entry(*test))))
            VEC_PUSH(arena, tests, *test);
    }
    if (ok && !is_folder && !tests->count) {
        const char *nearest = words_nearest(names, str_of(path));
        ok = diag_error(diag, (Loc){tree->query.root, 0},
                        "ctest has no test and no folder of tests called '%s'", path);
        if (nearest)
            diag_hint(diag, "did you mean '%s'?", nearest);
    }
    ties_add_fixtures(arena, tests);
    arena_release(&scratch);
    return ok;
}
