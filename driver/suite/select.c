#include "suite/select.h"

#include "base/escape.h"
#include "os/clock.h"
#include "script/expr.h"
#include "suite/cases.h"
#include "suite/ties.h"
#include "suite/times.h"

#include <unistd.h>

typedef struct Named {
    const char *name;
    Test *test;
} Named;
typedef VEC(Named) NamedTests;

struct Filter {
    const SelectOptions *options;
    Regex *in, *out;
    Map xfail, xfail_not, unsupported, unsupported_not; // sets of names and paths
};

static bool compile(Arena *arena, const char *option, const char *pattern, Regex **regex,
                    Diag *diag) {
    if (!pattern)
        return true;
    *regex = regex_compile(arena, (Clause){str_of(pattern)}, REGEX_IGNORE_CASE, diag);
    if (!*regex)
        diag_hint(diag, "%s takes a regular expression", option);
    return *regex;
}

static Map name_set(Arena *arena, const char *list) {
    Map set = {0};
    Words names = words_split(arena, str_of(list), ";");
    VEC_EACH (name, &names)
        map_put(arena, &set, str_of(*name), (void *)*name);
    return set;
}

static Filter *make_filter(Arena *arena, const SelectOptions *options, Diag *diag) {
    Filter *filter = ARENA_NEW(arena, Filter);
    *filter = (Filter){options, .xfail = name_set(arena, options->xfail),
                       .xfail_not = name_set(arena, options->xfail_not),
                       .unsupported = name_set(arena, options->unsupported),
                       .unsupported_not = name_set(arena, options->unsupported_not)};
    bool ok = compile(arena, "--filter", options->filter, &filter->in, diag) &&
              compile(arena, "--filter-out", options->filter_out, &filter->out, diag);
    return ok ? filter : NULL;
}

static bool names_feature(Arena *arena, Clauses required, Words features) {
    Words names = {0};
    Diag ignored = {0};
    VEC_EACH (expr, &required)
        expr_names(arena, *expr, &names, &ignored);
    diag_release(&ignored);
    VEC_EACH (feature, &features)
        if (words_has(names, *feature))
            return true;
    return false;
}

// Whether the test requires one of the features. A malformed file that mentions one counts, so that
// its error is seen. So does a source whose cases may get one from a rule.
static bool uses_feature(const Test *test, Words features) {
    Arena arena = {0};
    Diag ignored = {0};
    Str text = {0};
    Script script;
    bool uses = false;
    if (cases_load_script(&arena, test, &text, &script, &ignored)) {
        uses = names_feature(&arena, script.required, features);
        if (cases_are_pending(test, &script))
            VEC_EACH (rule, &test->config->case_rules)
                uses |= names_feature(&arena, rule->required, features);
    } else {
        VEC_EACH (feature, &features)
            uses |= str_has(text, str_of(*feature));
    }
    diag_release(&ignored);
    arena_release(&arena);
    return uses;
}

static bool any_matches(Regex *regex, Words names, Diag *diag) {
    VEC_EACH (name, &names)
        if (regex_search(regex, str_of(*name), 0, diag) == REGEX_YES)
            return true;
    return false;
}

// Whether a source may have a case that matches the filter. Building every source to list its cases
// would defeat the filter, so names are guessed from the text. A source that generates names may
// always match.
static bool may_hold_match(const Filter *filter, const Test *test, Words names, Diag *diag) {
    Arena arena = {0};
    Words guesses, cases = {0};
    bool is_known = cases_guess_names(&arena, test, &guesses);
    VEC_EACH (name, &names)
        VEC_EACH (guess, &guesses)
            VEC_PUSH(&arena, &cases, str_printf(&arena, "%s/%s", *name, *guess));
    bool matches = !is_known || any_matches(filter->in, cases, diag);
    arena_release(&arena);
    return matches;
}

static bool in_set(const Map *set, const char *path, Words names) {
    if (!set->entries.count)
        return false;
    VEC_EACH (name, &names)
        if (map_get(set, str_of(*name)))
            return true;
    return map_get(set, str_of(path));
}

// As in_set, and a case is also in the set if its file is.
static bool is_or_is_in_set(const Map *set, Arena *scratch, const Test *test, Words names) {
    if (!set->entries.count)
        return false;
    Words files = {0};
    size_t case_size = strlen(test->path) - strlen(test->file);
    VEC_EACH (name, &names)
        VEC_PUSH(scratch, &files, str_dup(scratch, (Str){*name, strlen(*name) - case_size}));
    return in_set(set, test->path, names) || in_set(set, test->file, files);
}

// Applies the filters that give the same result on every machine. A test of a renamed suite matches
// under both of its names.
static bool admits(const Filter *filter, Arena *scratch, Named named, Diag *diag) {
    Test *test = named.test;
    const char *shared = test->config->suite->shared_name;
    Words names = WORDS(named.name);
    if (shared)
        VEC_PUSH(scratch, &names, str_printf(scratch, "%s :: %s", shared, test->path));
    test->xfail |= in_set(&filter->xfail, test->path, names);
    test->xfail_not |= in_set(&filter->xfail_not, test->path, names);
    test->unsupported = is_or_is_in_set(&filter->unsupported, scratch, test, names);
    test->unsupported_not = is_or_is_in_set(&filter->unsupported_not, scratch, test, names);
    if (filter->in && !any_matches(filter->in, names, diag) &&
        !may_hold_match(filter, test, names, diag))
        return false;
    if (filter->out && any_matches(filter->out, names, diag))
        return false;
    Words features = filter->options->uses_features;
    return !features.count || uses_feature(test, features);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Named *)left)->name, ((const Named *)right)->name);
}

static int compare_smart(const void *left, const void *right) {
    const Test *a = ((const Named *)left)->test, *b = ((const Named *)right)->test;
    if (a->last_failed != b->last_failed)
        return a->last_failed ? -1 : 1;
    if (a->last_elapsed != b->last_elapsed)
        return a->last_elapsed > b->last_elapsed ? -1 : 1;
    return compare_names(left, right);
}

static void sort(NamedTests *list, int (*compare)(const void *, const void *)) {
    if (list->count)
        qsort(list->items, list->count, sizeof(Named), compare);
}

static void shuffle(NamedTests *list) {
    uint64_t state = (uint64_t)(clock_wall() * 1e6) ^ (uint64_t)getpid();
    for (size_t left = list->count; left > 1; left--) {
        Named *picked = &list->items[random_next(&state) % left], last = list->items[left - 1];
        list->items[left - 1] = *picked;
        *picked = last;
    }
}

// Each lot's shard.
static int *deal(Arena *arena, const NamedTests *list, Lots lots, const SelectOptions *options) {
    if (!options->shard_times) {
        int *shards = ARENA_ARRAY(arena, int, lots.count);
        for (size_t i = 0; i < lots.count; i++)
            shards[i] = (int)(i % (size_t)options->shard_count);
        return shards;
    }
    Words names = {0};
    VEC_EACH (named, list)
        VEC_PUSH(arena, &names, named->name);
    const int64_t *times = shards_match_times(arena, options->timings, names);
    int64_t *sums = ARENA_ARRAY(arena, int64_t, lots.count);
    for (size_t i = 0; i < lots.count; i++) {
        sums[i] = SHARD_TIME_UNKNOWN;
        VEC_EACH (place, &lots.items[i])
            if (times[*place] != SHARD_TIME_UNKNOWN)
                sums[i] = times[*place] + (sums[i] == SHARD_TIME_UNKNOWN ? 0 : sums[i]);
    }
    return shards_balance(arena, sums, lots.count, options->shard_count);
}

// `list` is sorted by name. Gives the number of tests in all shards.
static size_t keep_shard(Arena *arena, Arena *scratch, NamedTests *list,
                         const SelectOptions *options) {
    Tests tests = {0};
    VEC_EACH (named, list)
        VEC_PUSH(scratch, &tests, named->test);
    Lots lots = ties_make_lots(scratch, tests);
    size_t total;
    Tests own = ties_fill_shard(arena, tests, lots, deal(scratch, list, lots, options),
                                options->shard - 1, &total);
    list->count = 0;
    VEC_EACH (test, &own)
        VEC_PUSH(scratch, list, (Named){test_name(scratch, *test), *test});
    sort(list, compare_names);
    return total;
}

static bool check_options(const SelectOptions *options, Diag *diag) {
    if (!options->shard_count != !options->shard)
        return diag_error(diag, NOWHERE, "--num-shards and --run-shard must be used together");
    if (options->shard > options->shard_count)
        return diag_error(diag, NOWHERE,
                          "--run-shard must be between 1 and --num-shards (inclusive)");
    return true;
}

static NamedTests apply_filter(Arena *arena, Arena *scratch, Tests tests, Selection *selection,
                               Diag *diag) {
    NamedTests list = {ARENA_ARRAY(scratch, Named, tests.count), 0, tests.count};
    int errors = diag->errors;
    VEC_EACH (test, &tests) {
        Named named = {test_name(scratch, *test), *test};
        if (diag->errors == errors && admits(selection->filter, scratch, named, diag))
            VEC_PUSH(scratch, &list, named);
        else
            VEC_PUSH(arena, &selection->excluded, *test);
    }
    sort(&list, compare_names);
    return list;
}

// Whether the test failed in the files of --failed-in. A source counts if one of its cases failed,
// and every case counts if its file failed.
static bool is_in_failures(const SelectOptions *options, const Test *test) {
    Arena scratch = {0};
    Str name = str_of(escape_utf8(&scratch, test_name(&scratch, test)));
    Str file = str_of(escape_utf8(&scratch, test_file_name(&scratch, test)));
    bool failed = map_get(&options->failed, name) || map_get(&options->failed_sources, name) ||
                  map_get(&options->failed, file);
    arena_release(&scratch);
    return failed;
}

// A fixture that failed as `NAME [shard N]` is run again under that name, so that a merge replaces
// that result.
static void take_shards_names(Arena *arena, NamedTests *list, const SelectOptions *options) {
    VEC_EACH (named, list) {
        Test *test = named->test;
        if (!test->ties || !(test->ties->is_fixture || test->ties->is_followed) ||
            is_in_failures(options, test))
            continue;
        const char *name = escape_utf8(arena, named->name);
        Str start = str_of(str_printf(arena, "%s" TIES_SHARD_MARK, name));
        VEC_EACH (failure, &options->failed.entries)
            if (str_starts(failure->key, start))
                test->path = str_printf(arena, "%s%.*s", test->file,
                                        STR_ARG(str_from(failure->key, strlen(name))));
    }
}

static int compare_places(const void *left, const void *right) {
    const Test *a = ((const Named *)left)->test, *b = ((const Named *)right)->test;
    int suites = strcmp(a->config->suite->name, b->config->suite->name);
    return suites ? suites : a->ties->place - b->ties->place;
}

// Puts tied tests back in their declared order. Tests that have only ever run one at a time may
// rely on it without saying so.
static void restore_declared_order(NamedTests *list) {
    Arena scratch = {0};
    NamedTests tied = {0};
    VEC_EACH (named, list)
        if (named->test->ties)
            VEC_PUSH(&scratch, &tied, *named);
    sort(&tied, compare_places);
    size_t next = 0;
    VEC_EACH (named, list)
        if (named->test->ties && next < tied.count)
            *named = tied.items[next++];
    arena_release(&scratch);
}

// Orders the tests and applies the filters that depend on this machine's history. That must come
// after the split into shards, which all machines have to agree on.
static void choose(Arena *arena, NamedTests *list, size_t most, Selection *selection) {
    const SelectOptions *options = selection->filter->options;
    if (options->order == ORDER_SMART)
        sort(list, compare_smart);
    else if (options->order == ORDER_RANDOM)
        shuffle(list);
    if (options->is_serial && options->order != ORDER_RANDOM)
        restore_declared_order(list);
    VEC_EACH (named, list) {
        bool chosen = (named->test->last_failed || !options->filter_failed) &&
                      (!options->failed_in.count || is_in_failures(options, named->test)) &&
                      (!most || selection->chosen.count < most);
        Tests *tests = chosen ? &selection->chosen : &selection->excluded;
        VEC_PUSH(arena, tests, named->test);
    }
}

bool select_tests(Arena *arena, Tests tests, const SelectOptions *options, Selection *selection,
                  Diag *diag) {
    *selection = (Selection){.filter = make_filter(arena, options, diag)};
    if (!selection->filter || !check_options(options, diag))
        return false;
    Arena scratch = {0};
    int errors = diag->errors;
    NamedTests list = apply_filter(arena, &scratch, tests, selection, diag);
    VEC_EACH (named, &list)
        hash_add(&selection->list_hash, str_of(named->name));
    selection->list_count = list.count;
    bool ok = diag->errors == errors;
    if (ok && options->shard_count) {
        // What the filters leave out belongs to no shard.
        selection->excluded.count = 0;
        selection->list_count = keep_shard(arena, &scratch, &list, options);
    }
    if (options->failed_in.count && !options->shard_count)
        take_shards_names(arena, &list, options);
    if (ok) {
        times_recall(tests, diag);
        choose(arena, &list, (size_t)options->max_tests, selection);
        ties_recall_fixtures(arena, &selection->chosen, &selection->excluded);
    }
    if (!options->shard_count && !selection->chosen.count)
        selection->list_count = 0;
    arena_release(&scratch);
    return ok;
}

// If none of a source's cases is marked as failed, it was the source's build that failed last time,
// so mark them all.
static void blame_cases_of_failed_builds(Arena *arena, Tests cases) {
    Map explained = {0};
    VEC_EACH (test, &cases)
        if ((*test)->last_failed)
            map_put(arena, &explained, str_of((*test)->file), *test);
    VEC_EACH (test, &cases)
        (*test)->last_failed |= !map_get(&explained, str_of((*test)->file));
}

Selection select_cases(Arena *arena, Tests cases, const Filter *filter, Diag *diag) {
    Selection selection = {.filter = filter};
    Arena scratch = {0};
    NamedTests list = apply_filter(arena, &scratch, cases, &selection, diag);
    times_recall(cases, NULL);
    if (filter->options->filter_failed)
        blame_cases_of_failed_builds(&scratch, cases);
    if (filter->options->shard_count)
        selection.excluded.count = 0;
    choose(arena, &list, 0, &selection);
    arena_release(&scratch);
    return selection;
}
