#include "report/merge.h"

#include "base/escape.h"
#include "report/results_file.h"
#include "report/text.h"

enum { MOST_NAMED = 10 };

typedef VEC(TestResult) Results;

// One run of one file.
typedef struct Part {
    RunRecord run;
    const char *file;
    size_t order;      // in which it was read
    size_t found;      // the tests that have a result from it
    bool uses_devices; // one of those is on a device
    size_t edited;     // those whose text is another in an earlier file
    const char *first_edited, *other_file;
    size_t *position; // where its place among the sorted parts is noted
} Part;

typedef VEC(Part) Parts;

typedef struct Source {
    Arena *arena;
    Results results;
    size_t *positions; // by the file's own numbers for its runs
} Source;

typedef struct Merger {
    Arena *arena;
    Merged *merged;
    Parts parts;
    VEC(Source) sources;
    Words unread;     // a remark on each file that could not be read
    Words used_kinds; // on which some test ran
    Map texts;        // from a test's name to its first Text
} Merger;

typedef struct Text {
    Hash hash;
    const char *file;
} Text;

PRINTF_LIKE(2, 3)
static void object(Merger *merger, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = str_vprintf(merger->arena, format, args);
    va_end(args);
    VEC_PUSH(merger->arena, &merger->merged->incomplete, text);
}

static void take_result(void *context, const TestResult *result) {
    Source *source = context;
    VEC_PUSH(source->arena, &source->results, test_result_copy(source->arena, result));
}

// A job that died leaves no file, or half of one, and then the rest still deserve their report.
static bool read_source(Merger *merger, const char *path, Diag *diag) {
    Source source = {merger->arena};
    ResultsFile file = {path, take_result, &source};
    if (!results_file_read(merger->arena, &file, diag)) {
        VEC_PUSH(merger->arena, &merger->unread,
                 str_printf(merger->arena, "%s could not be read", path));
        return true;
    }
    if (!file.runs.count)
        return diag_error(diag, (Loc){path, 0},
                          "gpulit did not write this file, so it does not say which run it is of");
    // As a remark of its run, this outlasts a merge of the merged file.
    if (file.outdated)
        VEC_PUSH(merger->arena, &file.runs.items->incomplete,
                 str_printf(merger->arena,
                            "%s is outdated: a later run began, and never replaced it", path));
    VEC_EACH (name, &file.expected)
        words_add_once(merger->arena, &merger->merged->expected, *name);
    source.positions = ARENA_ARRAY(merger->arena, size_t, file.runs.count);
    for (size_t i = 0; i < file.runs.count; i++)
        VEC_PUSH(merger->arena, &merger->parts,
                 (Part){file.runs.items[i], path, merger->parts.count,
                        .position = &source.positions[i]});
    VEC_PUSH(merger->arena, &merger->sources, source);
    return true;
}

static const char *name_of(const Part *part) {
    return part->run.info.name ? part->run.info.name : "";
}

static int by_name_and_shard(const void *a, const void *b) {
    const Part *left = a, *right = b;
    int names = strcmp(name_of(left), name_of(right));
    if (names)
        return names;
    if (left->run.info.shard != right->run.info.shard)
        return left->run.info.shard < right->run.info.shard ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

// " of run 'NAME'", or nothing.
static const char *of_run(Arena *arena, const Part *part) {
    return *name_of(part) ? str_printf(arena, " of run '%s'", name_of(part)) : "";
}

// "shard 2 of 4 of run 'NAME'"
static const char *describe(Arena *arena, const Part *part) {
    const RunInfo *info = &part->run.info;
    if (info->shard_count)
        return str_printf(arena, "shard %d of %d%s", info->shard, info->shard_count,
                          of_run(arena, part));
    return *name_of(part) ? str_printf(arena, "run '%s'", name_of(part)) : "the unnamed run";
}

// A result with no hash is compared with nothing.
static void compare_text(Merger *merger, Str name, Hash hash, Part *part) {
    if (hash_is_zero(hash))
        return;
    Text *first = map_get(&merger->texts, name);
    if (!first) {
        first = ARENA_NEW(merger->arena, Text);
        *first = (Text){hash, part->file};
        map_put(merger->arena, &merger->texts, name, first);
    } else if (!hash_eq(first->hash, hash) && !part->edited++) {
        part->first_edited = name.ptr;
        part->other_file = first->file;
    }
}

// A merged file has no hash for such a test. As a remark of the run, this outlasts it.
static void remark_on_texts(Arena *arena, Part *part) {
    if (!part->edited)
        return;
    const char *more =
        part->edited > 1 ? str_printf(arena, " (and %zu more)", part->edited - 1) : "";
    VEC_PUSH(arena, &part->run.incomplete,
             str_printf(arena,
                        "the text of %s%s differs between %s and %s; run both on the same commit",
                        part->first_edited, more, part->other_file, part->file));
}

static void join_result(Merger *merger, const TestResult *result, const size_t *positions) {
    Arena *arena = merger->arena;
    Str name = str_of(outcome_name(arena, result));
    TestResult *joined = map_get(&merger->merged->tests, name);
    if (!joined) {
        joined = ARENA_NEW(arena, TestResult);
        *joined = (TestResult){result->suite, result->path, result->source, result->origin,
                               .shared_name = result->shared_name};
        map_put(arena, &merger->merged->tests, name, joined);
    }
    bool same_text = !joined->devices.count || hash_eq(joined->text_hash, result->text_hash);
    joined->text_hash = same_text ? result->text_hash : (Hash){0};
    compare_text(merger, name, result->text_hash,
                 &merger->parts.items[positions[result->devices.items->run]]);
    int last = -1;
    VEC_EACH (device, &result->devices) {
        device->run = (int)positions[device->run];
        Part *part = &merger->parts.items[device->run];
        part->found += device->run != last;
        part->uses_devices |= device->kind != NULL;
        if (device->kind && verdict_ran(device_result_verdict(device)))
            words_add_once(arena, &merger->used_kinds, device->kind);
        last = device->run;
    }
    VEC_EACH (kind, &result->lost)
        words_add_once(arena, &joined->lost, *kind);
    if (joined->devices.count)
        VEC_APPEND(arena, &joined->devices, &result->devices);
    else
        joined->devices = result->devices;
    test_result_settle(joined);
}

static void join(Merger *merger) {
    Merged *merged = merger->merged;
    qsort(merger->parts.items, merger->parts.count, sizeof(Part), by_name_and_shard);
    merged->mode = merger->parts.items->run.info.mode;
    VEC_EACH (part, &merger->parts) {
        *part->position = (size_t)(part - merger->parts.items);
        if (part->run.info.mode != merged->mode)
            merged->mode = MODE_FULL;
    }
    VEC_EACH (source, &merger->sources)
        VEC_EACH (result, &source->results)
            join_result(merger, result, source->positions);
    VEC_EACH (part, &merger->parts) {
        remark_on_texts(merger->arena, part);
        VEC_PUSH(merger->arena, &merged->runs, part->run);
    }
}

static void check_part(Merger *merger, const Part *part) {
    Arena *arena = merger->arena;
    const char *name = describe(arena, part);
    VEC_EACH (notice, &part->run.notices)
        VEC_PUSH(arena, &merger->merged->notices, str_printf(arena, "%s: %s", name, *notice));
    VEC_EACH (why, &part->run.incomplete)
        object(merger, "%s: %s", name, *why);
    if (!outcome_run_executes(&part->run.info))
        object(merger, "%s (%s) executed nothing; run it without %s", name, part->file,
               part->run.info.no_execute ? "--no-execute" : "--dry-run");
    if (part->run.failures_only)
        object(merger,
               "%s (%s) was written with --report-failures-only, so it accounts for no other test",
               name, part->file);
    else if (part->found != part->run.reported)
        object(merger, "%s (%s) has %zu of the %zu tests that it reported", name, part->file,
               part->found, part->run.reported);
}

static void object_to_gap(Merger *merger, const Part *part, int first, int last) {
    const char *run = of_run(merger->arena, part);
    int count = part->run.info.shard_count;
    if (last - first >= MOST_NAMED)
        object(merger, "shards %d to %d of %d%s are missing", first, last, count, run);
    for (int shard = first; last - first < MOST_NAMED && shard <= last; shard++)
        object(merger, "shard %d of %d%s is missing", shard, count, run);
}

// The words that only `one` has, or NULL.
static const char *only_in(Arena *arena, const char *prefix, Words one, Words other) {
    Words own = {0};
    VEC_EACH (word, &one)
        if (!words_has(other, *word))
            VEC_PUSH(arena, &own, str_printf(arena, "%s%s", prefix, *word));
    return own.count ? words_quote(arena, own) : NULL;
}

// NULL if the lists have the same words.
static const char *compare_options(Arena *arena, const char *prefix, Words one, Words other,
                                   const char *advice) {
    const char *first = only_in(arena, prefix, one, other),
               *second = only_in(arena, prefix, other, one);
    if (!first && !second)
        return NULL;
    return str_printf(arena, "tested different things: %s against %s. Give every shard the same%s",
                      first ? first : "nothing", second ? second : "nothing", advice);
}

// The set's first part with known parameters stands for all.
static void check_options(Merger *merger, Parts set) {
    Arena *arena = merger->arena;
    const Part *first = NULL;
    bool unknown = false;
    VEC_EACH (part, &set) {
        unknown |= part->run.lacks_params;
        if (part->run.lacks_params)
            continue;
        first = first ? first : part;
        const RunInfo *one = &first->run.info, *other = &part->run.info;
        const char *how =
            compare_options(arena, "-D", one->params, other->params,
                            ", and let lit.yml read what differs by machine from ${env.NAME}");
        how = how ? how : compare_options(arena, "", one->options, other->options, "");
        if (how)
            object(merger, "%s (%s) and %s (%s) %s", describe(arena, first), first->file,
                   describe(arena, part), part->file, how);
    }
    if (unknown && set.count > 1)
        VEC_PUSH(
            arena, &merger->merged->notices,
            str_printf(
                arena,
                "gpulit 0.1.0 recorded no -D values, so those of its shards%s are not compared",
                of_run(arena, set.items)));
}

static void check_alike(Merger *merger, const Part *first, const Part *part) {
    Arena *arena = merger->arena;
    const RunInfo *one = &first->run.info, *other = &part->run.info;
    const char *how = NULL;
    if (!hash_eq(one->list_hash, other->list_hash))
        how = str_printf(arena, "have different test lists, of %zu and %zu tests", one->list_count,
                         other->list_count);
    else if (one->shard_count != other->shard_count)
        how = "split the tests into different numbers of shards";
    else if (one->mode != other->mode)
        how = "differ in --dry-run, --build-only or --run-only";
    if (how)
        object(merger, "%s (%s) and %s (%s) %s", describe(arena, first), first->file,
               describe(arena, part), part->file, how);
}

static Words kinds_of(Arena *arena, Parts parts) {
    Words kinds = {0};
    VEC_EACH (part, &parts)
        VEC_EACH (device, &part->run.info.devices)
            words_add_once(arena, &kinds, (*device)->kind);
    return kinds;
}

static size_t count_of_backend(Words kinds, const char *kind) {
    Str backend = str_slice(str_of(kind), 0, strcspn(kind, ":") + 1);
    size_t count = 0;
    VEC_EACH (other, &kinds)
        count += str_starts(str_of(*other), backend);
    return count;
}

// The most kinds of that back end on any part that has this one. A part with fewer has nothing in
// its place: an H100 may stand in for another shard's H200, but a CPU device that both have cannot.
static size_t most_of_backend(Arena *arena, Parts set, const char *kind) {
    size_t most = 0;
    VEC_EACH (part, &set) {
        Words kinds = kinds_of(arena, (Parts){part, 1});
        if (words_has(kinds, kind) && count_of_backend(kinds, kind) > most)
            most = count_of_backend(kinds, kind);
    }
    return most;
}

// A pool of unlike machines is allowed, but a machine that has lost its GPU skips its whole share.
static void check_devices(Merger *merger, Parts set) {
    if (!set.items->run.info.shard_count)
        return;
    Arena *arena = merger->arena;
    Words all = kinds_of(arena, set);
    VEC_EACH (kind, &all) {
        Words lacking = {0};
        size_t wanted =
            words_has(merger->used_kinds, *kind) ? most_of_backend(arena, set, *kind) : 0;
        bool matters = false;
        VEC_EACH (part, &set) {
            Words own = kinds_of(arena, (Parts){part, 1});
            if (words_has(own, *kind))
                continue;
            VEC_PUSH(arena, &lacking, str_printf(arena, "%d", part->run.info.shard));
            matters |= part->uses_devices && count_of_backend(own, *kind) < wanted;
        }
        const char *remark = str_printf(
            arena, "shard%s %s%s had no %s, which others had", text_plural(lacking.count),
            words_join(arena, lacking, ", "), of_run(arena, set.items), *kind);
        if (matters)
            object(merger,
                   "%s. Give every shard the same --device, or each kind of machine its own "
                   "--run-name",
                   remark);
        else if (lacking.count)
            VEC_PUSH(arena, &merger->merged->notices, remark);
    }
}

// The shards of one name. If they cut the same list, are all there, take as many tests as the list
// has, and share none (check_overlaps), then each test is in exactly one.
static void check_set(Merger *merger, Parts set) {
    Arena *arena = merger->arena;
    size_t objections = merger->merged->incomplete.count, selected = 0;
    const RunInfo *info = &set.items->run.info;
    int next = 1;
    VEC_EACH (part, &set) {
        int shard = part->run.info.shard;
        check_alike(merger, set.items, part);
        if (part != set.items && shard == part[-1].run.info.shard)
            object(merger, "%s is repeated, in %s and %s; each machine needs its own --run-name",
                   describe(arena, part), part[-1].file, part->file);
        if (part->run.info.shard_count == info->shard_count && shard >= next) {
            object_to_gap(merger, part, next, shard - 1);
            next = shard + 1;
        }
        selected += part->run.info.selected;
    }
    object_to_gap(merger, set.items, next, info->shard_count);
    if (objections == merger->merged->incomplete.count && info->shard_count &&
        selected < info->list_count)
        object(merger, "the shards%s took only %zu of the %zu tests; do they share --shard-times?",
               of_run(arena, set.items), selected, info->list_count);
}

static void check_sets(Merger *merger) {
    Words names = {0};
    for (size_t first = 0, end = 0; first < merger->parts.count; first = end) {
        Part *parts = merger->parts.items;
        while (end < merger->parts.count &&
               strcmp(name_of(&parts[first]), name_of(&parts[end])) == 0)
            end++;
        check_set(merger, (Parts){&parts[first], end - first});
        check_options(merger, (Parts){&parts[first], end - first});
        check_devices(merger, (Parts){&parts[first], end - first});
        VEC_PUSH(merger->arena, &names, name_of(&parts[first]));
    }
    VEC_EACH (name, &merger->merged->expected)
        if (!words_has(names, *name))
            object(merger, "run '%s' is expected, and missing", *name);
}

// Two shards of one run that both have the test, or false.
static bool find_overlap(const Merger *merger, const TestResult *test, const Part *pair[2]) {
    VEC_EACH (one, &test->devices) {
        pair[0] = &merger->parts.items[one->run];
        for (const DeviceResult *other = test->devices.items; other < one; other++) {
            pair[1] = &merger->parts.items[other->run];
            if (pair[0]->run.info.shard != pair[1]->run.info.shard &&
                strcmp(name_of(pair[0]), name_of(pair[1])) == 0)
                return true;
        }
    }
    return false;
}

static void check_overlaps(Merger *merger) {
    size_t count = 0;
    VEC_EACH (test, &merger->merged->tests.entries) {
        const Part *pair[2];
        if (find_overlap(merger, test->value, pair) && count++ < MOST_NAMED)
            object(merger, "%s is in both shard %d and %s", test->key.ptr, pair[1]->run.info.shard,
                   describe(merger->arena, pair[0]));
    }
    if (count > MOST_NAMED)
        object(merger, "%zu more test%s in two shards", count - MOST_NAMED,
               count - MOST_NAMED == 1 ? " is" : "s are");
}

// Beside runs on devices, a test that was only built has not run.
static bool ran_somewhere(const Merged *merged, const TestResult *test) {
    VEC_EACH (device, &test->devices) {
        Verdict verdict = device_result_verdict(device);
        RunMode mode = merged->runs.items[device->run].info.mode;
        bool counts = mode == merged->mode || mode == MODE_RUN_ONLY;
        if (counts && (verdict_ran(verdict) || verdict == VERDICT_WOULD_RUN))
            return true;
    }
    return false;
}

// Runs that only built may be merged with each other, and with the runs that executed their builds.
static void check_built_set(Merger *merger, const Part *first) {
    Merged *merged = merger->merged;
    if (first->run.info.mode != MODE_BUILD_ONLY || merged->mode == MODE_BUILD_ONLY)
        return;
    const char *remark =
        str_printf(merger->arena, "%s (%s) only built, and ran nothing on a device",
                   describe(merger->arena, first), first->file);
    if (words_has(merged->expected, name_of(first)))
        object(merger, "%s, though it is expected. Merge the results of its --run-only instead",
               remark);
    else
        VEC_PUSH(merger->arena, &merged->notices, remark);
}

static bool was_only_built(const Merged *merged, const TestResult *test) {
    VEC_EACH (device, &test->devices)
        if (merged->runs.items[device->run].info.mode == MODE_BUILD_ONLY && outcome_passed(device))
            return !ran_somewhere(merged, test);
    return false;
}

// Such a test would count among the passes of tests that ran.
static void check_only_built(Merger *merger) {
    Merged *merged = merger->merged;
    VEC_EACH (part, &merger->parts)
        if (part == merger->parts.items || strcmp(name_of(part), name_of(part - 1)) != 0)
            check_built_set(merger, part);
    Words names = {0};
    VEC_EACH (name, &merged->ran_nowhere)
        if (was_only_built(merged, map_get(&merged->tests, str_of(*name))))
            VEC_PUSH(merger->arena, &names, *name);
    if (names.count)
        object(merger,
               "%zu test%s passed under --build-only and ran nowhere, such as %s. Merge the "
               "results of --build-only apart from the others",
               names.count, text_plural(names.count), names.items[0]);
}

// A file that one machine skips is known by its cases on another that builds it.
static void list_ran_nowhere(Arena *arena, Merged *merged) {
    Map files_that_ran = {0};
    VEC_EACH (test, &merged->tests.entries) {
        const char *file = outcome_origin_name(arena, test->value);
        if (file && ran_somewhere(merged, test->value))
            map_put(arena, &files_that_ran, str_of(file), test);
    }
    VEC_EACH (test, &merged->tests.entries)
        if (!ran_somewhere(merged, test->value) && !map_get(&files_that_ran, test->key))
            VEC_PUSH(arena, &merged->ran_nowhere, test->key.ptr);
}

// A later merge of the merged file finds a missing shard or an expected run for itself, and is
// whole once it is given them. Where there is no such trace, the remark goes with the first run.
static void object_to_unread(Merger *merger) {
    Merged *merged = merger->merged;
    if (!merged->incomplete.count)
        VEC_APPEND(merger->arena, &merged->runs.items->incomplete, &merger->unread);
    VEC_APPEND(merger->arena, &merged->incomplete, &merger->unread);
}

bool merge_files(Arena *arena, Words paths, Words expected, Merged *merged, Diag *diag) {
    *merged = (Merged){0};
    Merger merger = {arena, merged};
    VEC_EACH (name, &expected)
        words_add_once(arena, &merged->expected, escape_utf8(arena, *name));
    VEC_EACH (path, &paths)
        if (!read_source(&merger, *path, diag))
            return false;
    if (!paths.count)
        return diag_error(diag, NOWHERE, "there are no results to merge");
    if (!merger.parts.count) {
        diag_report_error(diag, NOWHERE, "no shard or run has left results to merge");
        return true;
    }
    join(&merger);
    check_sets(&merger);
    object_to_unread(&merger);
    check_overlaps(&merger);
    VEC_EACH (part, &merger.parts)
        check_part(&merger, part);
    list_ran_nowhere(arena, merged);
    check_only_built(&merger);
    return true;
}
