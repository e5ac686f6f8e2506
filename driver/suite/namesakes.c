#include "suite/namesakes.h"

#include "base/bounds.h"
#include "base/path.h"
#include "os/file.h"
#include "suite/load.h"

// This file holds two words, quoted as for a shell: the shared name, and the suite's new one.
#define MARK_FILE ".gpulit-name"

typedef VEC(Suite *) Suites;

static void rename_suite(Arena *arena, const Discovery *discovery, Suite *suite, const char *shared,
                         const char *name) {
    suite->shared_name = shared;
    suite->name = name;
    if (discovery->options->exec_root)
        suite->exec_root = load_exec_root_under(arena, discovery->options->exec_root, suite);
}

bool namesakes_mark_copy(const Suite *suite, const char *folder, Diag *diag) {
    Arena arena = {0};
    const char *names = words_quote(&arena, WORDS(suite->shared_name, suite->name));
    bool ok = file_publish(path_join(&arena, folder, MARK_FILE), str_of(names), diag);
    arena_release(&arena);
    return ok;
}

static void recall_name(Arena *arena, const Discovery *discovery, Suite *suite) {
    const char *mark = path_join(arena, path_folder(arena, suite->file), MARK_FILE);
    Str text;
    Words names = {0};
    if (file_read(arena, mark, MAX_CONFIG_BYTES, &text, NULL) &&
        words_unquote(arena, text, &names) && names.count == 2)
        rename_suite(arena, discovery, suite, names.items[0], names.items[1]);
}

// The deepest folder that holds all the suites. Names are relative to it, so that they are the same
// in every checkout.
static const char *common_folder(Arena *arena, Suites suites) {
    const char *folder = path_folder(arena, suites.items[0]->file);
    VEC_EACH (suite, &suites)
        while (!path_below((*suite)->file, folder))
            folder = path_folder(arena, folder);
    return folder;
}

static void rename_all(Arena *arena, const Discovery *discovery, Suites suites, Diag *diag) {
    const char *common = common_folder(arena, suites), *shared = suites.items[0]->name;
    Words names = {0};
    VEC_EACH (suite, &suites) {
        const char *place = path_below(path_folder(arena, (*suite)->file), common);
        VEC_PUSH(arena, &names, str_printf(arena, "%s@%s", shared, *place ? place : "."));
        rename_suite(arena, discovery, *suite, shared, *VEC_LAST(&names));
    }
    diag_warning(diag, (Loc){suites.items[0]->file, 0},
                 "%zu suites are called '%s', so this run calls them %s", suites.count, shared,
                 words_join(arena, names, ", "));
    diag_hint(diag, "give each its own `name:`, which it then has in every run");
}

// A suite that was only passed on the way to another's tests has none.
static bool has_tests(const Discovery *discovery, const Suite *suite) {
    VEC_EACH (test, &discovery->tests)
        if ((*test)->config->suite == suite)
            return true;
    return false;
}

// An imported suite has a lit.yml in its source tree and another in its build tree. It is still one
// suite, unless a test is reached through both.
static bool are_one_suite(Arena *arena, const Discovery *discovery, Suites suites) {
    const Suite *first = suites.items[0];
    VEC_EACH (suite, &suites)
        if (strcmp((*suite)->source_root, first->source_root) != 0 ||
            strcmp((*suite)->exec_root, first->exec_root) != 0)
            return false;
    Map owners = {0};
    VEC_EACH (test, &discovery->tests) {
        Suite *suite = (*test)->config->suite, *owner = map_get(&owners, str_of((*test)->file));
        if (strcmp(suite->name, first->name) != 0)
            continue;
        if (owner && owner != suite)
            return false;
        map_put(arena, &owners, str_of((*test)->file), suite);
    }
    return true;
}

void namesakes_tell_apart(Arena *arena, Discovery *discovery, Diag *diag) {
    Map by_name = {0};
    VEC_EACH (suite, &discovery->suites) {
        if (discovery->mode == MODE_RUN_ONLY)
            recall_name(arena, discovery, *suite);
        Suites *suites = map_get(&by_name, str_of((*suite)->name));
        if (!suites) {
            suites = ARENA_NEW(arena, Suites);
            map_put(arena, &by_name, str_of((*suite)->name), suites);
        }
        if (has_tests(discovery, *suite))
            VEC_PUSH(arena, suites, *suite);
    }
    VEC_EACH (entry, &by_name.entries) {
        const Suites *suites = entry->value;
        if (suites->count > 1 && !are_one_suite(arena, discovery, *suites))
            rename_all(arena, discovery, *suites, diag);
    }
}
