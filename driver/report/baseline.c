#include "report/baseline.h"

#include "base/escape.h"
#include "report/results_file.h"

static const char *keep_kind(Baseline *baseline, const char *kind) {
    char *kept = map_get(&baseline->kinds, str_of(kind));
    if (!kept) {
        kept = str_dup(baseline->arena, str_of(kind));
        map_put(baseline->arena, &baseline->kinds, str_of(kept), kept);
    }
    return kept;
}

// The record for `path`, which is the result's own or that of its file. Two results never share a
// record, even if they have the same name because lit or gpulit 0.1.0 ran two suites of the same
// name.
static BaselineTest *record_for(Baseline *baseline, const TestResult *result, const char *path) {
    Arena *arena = baseline->arena;
    const char *plain = outcome_plain_name(arena, result, path);
    const char *name =
        result->shared_name ? outcome_name(arena, &(TestResult){result->suite, path}) : plain;
    BaselineTest *first = map_get(&baseline->tests, str_of(plain)), *test = first;
    while (test && (strcmp(test->name, name) != 0 || (test->has_result && path == result->path)))
        test = test->namesake;
    if (!test) {
        test = ARENA_NEW(arena, BaselineTest);
        *test = (BaselineTest){name, str_dup(arena, str_of(result->suite)),
                               str_dup(arena, str_of(result->source)), result->text_hash,
                               .namesake = first};
        map_put(arena, &baseline->tests, str_of(plain), test);
    }
    return test;
}

static void add_cell(Baseline *baseline, BaselineTest *test, BaselineCell cell) {
    VEC_EACH (other, &test->cells)
        if (other->run == cell.run && other->verdict == cell.verdict &&
            strcmp(other->kind, cell.kind) == 0)
            return;
    bool was_tried = verdict_ran(cell.verdict) || verdict_is_failure(cell.verdict);
    cell.kind =
        was_tried ? keep_kind(baseline, cell.kind) : str_dup(baseline->arena, str_of(cell.kind));
    VEC_PUSH(baseline->arena, &test->cells, cell);
}

// A case that ran also counts as a pass of its file, since a later run gives the file a result of
// its own if it is skipped or does not build.
static void take_result(void *context, const TestResult *result) {
    Baseline *baseline = context;
    BaselineTest *test = record_for(baseline, result, result->path);
    BaselineTest *file = result->origin ? record_for(baseline, result, result->origin) : NULL;
    test->has_result = true;
    test->file = file;
    VEC_EACH (device, &result->devices) {
        BaselineCell cell = {outcome_kind(device), device->run, device_result_verdict(device)};
        add_cell(baseline, test, cell);
        if (file && verdict_ran(cell.verdict)) {
            cell.verdict = verdict_of((Judgement){ENDED_PASSED});
            add_cell(baseline, file, cell);
        }
    }
}

bool baseline_load(Arena *arena, Baseline *baseline, const char *path, Diag *diag) {
    *baseline = (Baseline){arena};
    ResultsFile file = {path, take_result, baseline};
    bool ok = results_file_read(arena, &file, diag);
    baseline->runs = file.runs;
    return ok;
}

// Finds the only test with that name or, failing that, the only one with that file. The file is
// needed because a suite is renamed when it runs beside another of the same name.
static BaselineTest *find(const Baseline *baseline, Arena *scratch, const TestResult *result,
                          const char *path) {
    const char *plain = escape_utf8(scratch, outcome_plain_name(scratch, result, path));
    const char *name =
        escape_utf8(scratch, outcome_name(scratch, &(TestResult){result->suite, path}));
    const char *source = escape_utf8(scratch, result->source);
    VEC(BaselineTest *) named = {0}, placed = {0};
    for (BaselineTest *test = map_get(&baseline->tests, str_of(plain)); test;
         test = test->namesake) {
        if (strcmp(test->name, name) == 0)
            VEC_PUSH(scratch, &named, test);
        if (source && strcmp(test->source, source) == 0)
            VEC_PUSH(scratch, &placed, test);
    }
    return named.count == 1 ? named.items[0] : placed.count == 1 ? placed.items[0] : NULL;
}

const BaselineTest *baseline_meet(Baseline *baseline, Arena *scratch, const TestResult *result) {
    BaselineTest *test = find(baseline, scratch, result, result->path);
    BaselineTest *file = result->origin ? find(baseline, scratch, result, result->origin) : NULL;
    if (test)
        test->seen = test->seen_whole = true;
    if (file)
        file->seen = true;
    baseline->any_seen |= test || file;
    return test;
}

Words baseline_absent_kinds(const Baseline *baseline, Arena *arena, const Tally *tally) {
    Words present = WORDS("host"), absent = {0};
    VEC_EACH (kind, &tally->kinds.entries)
        VEC_PUSH(arena, &present, escape_utf8(arena, kind->key.ptr));
    VEC_EACH (run, &tally->runs)
        VEC_EACH (device, &run->info.devices)
            VEC_PUSH(arena, &present, escape_utf8(arena, (*device)->kind));
    VEC_EACH (kind, &baseline->kinds.entries)
        if (!words_has(present, kind->key.ptr))
            VEC_PUSH(arena, &absent, kind->key.ptr);
    return absent;
}

// Where the present runs looked for tests.
typedef struct Search {
    Map paths;        // the set of their RunInfo.searched
    Map seen_suites;  // a set of names
    bool named_files; // as in RunInfo
    bool covers_all;  // they were given every path that the baseline's runs were
} Search;

static Search search_of(const Baseline *baseline, Arena *arena, Runs runs) {
    Search search = {.covers_all = baseline->runs.count > 0};
    VEC_EACH (run, &runs) {
        search.named_files |= run->info.named_files;
        VEC_EACH (path, &run->info.searched)
            map_put(arena, &search.paths, str_of(escape_utf8(arena, *path)), run);
    }
    VEC_EACH (run, &baseline->runs) {
        search.covers_all &= run->info.searched.count > 0 && !run->info.named_files;
        VEC_EACH (path, &run->info.searched)
            search.covers_all &= map_get(&search.paths, str_of(*path)) != NULL;
    }
    VEC_EACH (entry, &baseline->tests.entries)
        for (BaselineTest *test = entry->value; test; test = test->namesake)
            if (test->seen)
                map_put(arena, &search.seen_suites, str_of(test->suite), test);
    return search;
}

static bool would_have_found(const Search *search, const BaselineTest *test) {
    Str name = str_of(test->name);
    Str root = str_slice(name, 0, strlen(test->suite) + strlen(" :: "));
    for (size_t end = root.len; end <= name.len; end++)
        if ((end == root.len || end == name.len || name.ptr[end] == '/') &&
            map_get(&search->paths, str_slice(name, 0, end)))
            return true;
    if (search->covers_all || !map_get(&search->seen_suites, str_of(test->suite)))
        return search->covers_all;
    // If a suite ran though no path in it was named, it is nested in a suite that was searched.
    VEC_EACH (path, &search->paths.entries)
        if (str_starts(path->key, root))
            return false;
    return search->paths.entries.count > 0 && !search->named_files;
}

// A file with a result of its own has listed no cases, so none of them is known to be gone.
void baseline_list_gone(const Baseline *baseline, Tally *tally) {
    Arena arena = {0};
    Search search = search_of(baseline, &arena, tally->runs);
    VEC_EACH (entry, &baseline->tests.entries)
        for (const BaselineTest *test = entry->value; test; test = test->namesake)
            if (test->has_result && !test->seen && !(test->file && test->file->seen_whole) &&
                would_have_found(&search, test))
                tally_list(tally, LISTING_GONE, test->name, NULL);
    arena_release(&arena);
}
