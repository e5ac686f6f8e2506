#include "report/merge.h"

#include "base/escape.h"
#include "report/merge_reruns.h"
#include "report/merge_shards.h"
#include "report/merge_unrun.h"
#include "report/results_file.h"

typedef VEC(TestResult) Results;

typedef struct Source {
    Arena *arena;
    Results results;
    size_t *positions; // by the file's own numbers for its runs
} Source;

typedef struct Reading {
    VEC(Source) sources;
    Words unread; // a remark on each file that could not be read
} Reading;

static void take_result(void *context, const TestResult *result) {
    Source *source = context;
    VEC_PUSH(source->arena, &source->results, test_result_copy(source->arena, result));
}

// A failed test means something else in the two kinds of run.
static bool join_mutants(Merger *merger, const ResultsFile *file, Diag *diag) {
    Merged *merged = merger->merged;
    if (merger->parts.count && !merged->mutants != !file->mutants)
        return diag_error(diag, (Loc){file->path, 0},
                          "only one of this file and %s is from `gpulit mutate`; merge the two "
                          "kinds apart",
                          merger->parts.items->file);
    if (file->mutants && !merged->mutants)
        merged->mutants = ARENA_NEW(merger->arena, MutantResults);
    if (file->mutants)
        mutant_results_join(merger->arena, merged->mutants, file->mutants);
    return true;
}

// A job that died leaves no file, or half of one. The merge goes on, so that the other files are
// still reported.
static bool read_source(Merger *merger, Reading *reading, const char *path, bool is_rerun,
                        Diag *diag) {
    Source source = {merger->arena};
    ResultsFile file = {path, take_result, &source};
    if (!results_file_read(merger->arena, &file, diag)) {
        VEC_PUSH(merger->arena, &reading->unread,
                 str_printf(merger->arena, "%s could not be read", path));
        return true;
    }
    if (!file.runs.count)
        return diag_error(diag, (Loc){path, 0},
                          "gpulit did not write this file, so it does not say which run it is of");
    if (!join_mutants(merger, &file, diag))
        return false;
    // This is recorded in the run, so that it survives when the merged file is merged again.
    if (file.outdated)
        VEC_PUSH(merger->arena, &file.runs.items->incomplete,
                 str_printf(merger->arena,
                            "%s is outdated: a later run began, and never replaced it", path));
    VEC_EACH (name, &file.expected)
        words_add_once(merger->arena, &merger->merged->expected, *name);
    // This run was not made from earlier failures, so it counts as filtered.
    VEC_EACH (run, &file.runs)
        if (is_rerun && !run->info.rerun)
            run->info.rerun = run->info.filtered = true;
    source.positions = ARENA_ARRAY(merger->arena, size_t, file.runs.count);
    for (size_t i = 0; i < file.runs.count; i++)
        VEC_PUSH(merger->arena, &merger->parts,
                 (Part){file.runs.items[i], path, merger->parts.count,
                        .position = &source.positions[i]});
    VEC_PUSH(merger->arena, &reading->sources, source);
    return true;
}

// Within a name, the reruns come last, in the order in which they began.
static int by_name_and_shard(const void *a, const void *b) {
    const Part *left = a, *right = b;
    int names = strcmp(part_name(left), part_name(right));
    if (names)
        return names;
    const RunInfo *one = &left->run.info, *other = &right->run.info;
    if (one->rerun != other->rerun)
        return one->rerun ? 1 : -1;
    if (one->rerun && one->started != other->started)
        return one->started < other->started ? -1 : 1;
    if (one->shard != other->shard)
        return one->shard < other->shard ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

// A result with no hash is compared with nothing.
static void compare_text(Merger *merger, Str name, Hash hash, Part *part) {
    if (hash_is_zero(hash))
        return;
    TestText *first = map_get(&merger->texts, name);
    if (!first) {
        first = ARENA_NEW(merger->arena, TestText);
        *first = (TestText){hash, part->file};
        map_put(merger->arena, &merger->texts, name, first);
    }
    if (hash_eq(first->hash, hash))
        return;
    first->differs = true;
    if (!part->edited++) {
        part->first_edited = name.ptr;
        part->other_file = first->file;
    }
}

// A merged file has no hash for a test whose text differed. So the difference is recorded in the
// run, where it survives another merge.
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
    bool is_rerun = true;
    VEC_EACH (device, &result->devices) {
        device->run = (int)positions[device->run];
        Part *part = &merger->parts.items[device->run];
        part->found += device->run != last;
        part->uses_devices |= device->kind != NULL;
        is_rerun &= part->run.info.rerun;
        if (device->kind && !part->run.info.rerun && verdict_ran(device_result_verdict(device)))
            words_add_once(arena, &merger->used_kinds, device->kind);
        last = device->run;
    }
    // A test that a rerun skips is not lost, since the earlier run has its result.
    VEC_EACH (kind, &result->lost)
        if (!is_rerun)
            words_add_once(arena, &joined->lost, *kind);
    if (joined->devices.count)
        VEC_APPEND(arena, &joined->devices, &result->devices);
    else
        joined->devices = result->devices;
    test_result_settle(joined);
}

static void join(Merger *merger, const Reading *reading) {
    Merged *merged = merger->merged;
    qsort(merger->parts.items, merger->parts.count, sizeof(Part), by_name_and_shard);
    merged->mode = merger->parts.items->run.info.mode;
    VEC_EACH (part, &merger->parts) {
        *part->position = (size_t)(part - merger->parts.items);
        if (part->run.info.mode != merged->mode)
            merged->mode = MODE_FULL;
    }
    VEC_EACH (source, &reading->sources)
        VEC_EACH (result, &source->results)
            join_result(merger, result, source->positions);
    VEC_EACH (part, &merger->parts) {
        remark_on_texts(merger->arena, part);
        VEC_PUSH(merger->arena, &merged->runs, part->run);
    }
}

static void check_part(Merger *merger, const Part *part) {
    Arena *arena = merger->arena;
    const char *name = part_describe(arena, part);
    VEC_EACH (notice, &part->run.notices)
        VEC_PUSH(arena, &merger->merged->notices, str_printf(arena, "%s: %s", name, *notice));
    VEC_EACH (why, &part->run.incomplete)
        merger_object(merger, "%s: %s", name, *why);
    if (!outcome_run_executes(&part->run.info))
        merger_object(merger, "%s (%s) executed nothing; run it without %s", name, part->file,
                      part->run.info.no_execute ? "--no-execute" : "--dry-run");
    if (part->run.failures_only)
        merger_object(
            merger,
            "%s (%s) was written with --report-failures-only, so it accounts for no other test",
            name, part->file);
    else if (part->found != part->run.reported)
        merger_object(merger, "%s (%s) has %zu of the %zu tests that it reported", name, part->file,
                      part->found, part->run.reported);
}

// If an unread file shows as a missing shard or run, a later merge detects that by itself, and is
// complete once it has the file. Otherwise the remark is recorded in the first run.
static void object_to_unread(Merger *merger, Words unread) {
    Merged *merged = merger->merged;
    if (!merged->incomplete.count)
        VEC_APPEND(merger->arena, &merged->runs.items->incomplete, &unread);
    VEC_APPEND(merger->arena, &merged->incomplete, &unread);
}

bool merge_files(Arena *arena, MergeInputs inputs, Merged *merged, Diag *diag) {
    *merged = (Merged){0};
    Merger merger = {arena, merged};
    Reading reading = {0};
    VEC_EACH (name, &inputs.expected)
        words_add_once(arena, &merged->expected, escape_utf8(arena, *name));
    VEC_EACH (path, &inputs.paths)
        if (!words_has(inputs.reruns, *path) && !read_source(&merger, &reading, *path, false, diag))
            return false;
    VEC_EACH (path, &inputs.reruns)
        if (!read_source(&merger, &reading, *path, true, diag))
            return false;
    if (!inputs.paths.count)
        return diag_error(diag, NOWHERE, "there are no results to merge");
    if (!merger.parts.count) {
        diag_report_error(diag, NOWHERE, "no shard or run has left results to merge");
        merged->incomplete = reading.unread;
        return true;
    }
    join(&merger, &reading);
    merge_check_shards(&merger);
    merge_apply_reruns(&merger);
    object_to_unread(&merger, reading.unread);
    merge_check_overlaps(&merger);
    VEC_EACH (part, &merger.parts)
        check_part(&merger, part);
    merge_check_unrun(&merger);
    return true;
}
