#include "report/changes.h"

#include "base/escape.h"
#include "os/clock.h"
#include "report/text.h"

#include <sys/stat.h>

typedef struct Comparison {
    Baseline *baseline;
    Arena *arena;
    TestResult *result;
    Tally *tally;
    const char *name;
    const BaselineTest *before;
    Words skipped; // the kinds on which it no longer runs, where that does not fail the run

    // The present runs are judged one at a time.
    int run;
    bool has_own_past;       // the baseline has a run of the same name
    VEC(BaselineCell) cells; // from the baseline's runs of that name, or else from all
} Comparison;

static const RunRecord *run_now(const Comparison *comparison) {
    return &comparison->tally->runs.items[comparison->run];
}

static const RunRecord *run_then(const Comparison *comparison, const BaselineCell *cell) {
    static const RunRecord of_lit = {.lacks_params = true};
    Runs runs = comparison->baseline->runs;
    return runs.count ? &runs.items[cell->run] : &of_lit;
}

// Compares with the baseline's runs of the same name, if it has any. Two machines may differ in
// what fails and what is skipped on the same kind of device.
static void choose_run(Comparison *comparison, int run) {
    comparison->run = run;
    comparison->has_own_past = false;
    comparison->cells.count = 0;
    Str name = str_of(escape_utf8(comparison->arena, run_now(comparison)->info.name));
    VEC_EACH (past, &comparison->baseline->runs)
        comparison->has_own_past |= str_eq(str_of(past->info.name), name);
    VEC_EACH (cell, &comparison->before->cells)
        if (!comparison->has_own_past ||
            str_eq(str_of(run_then(comparison, cell)->info.name), name))
            VEC_PUSH(comparison->arena, &comparison->cells, *cell);
}

// Whether `run` tried every combination of FOR and EACH that `other` did.
static bool covers_combinations(const RunRecord *run, const RunRecord *other) {
    return !run->info.with.count || words_equal(run->info.with, other->info.with);
}

// Results are comparable only if both runs executed tests, and both or neither used --build-only. A
// result under --with also says nothing about other combinations.
static bool is_comparable(const Comparison *comparison, const BaselineCell *cell) {
    const RunInfo *then = &run_then(comparison, cell)->info, *now = &run_now(comparison)->info;
    return outcome_run_executes(then) &&
           covers_combinations(run_now(comparison), run_then(comparison, cell)) &&
           (then->mode == MODE_BUILD_ONLY) == (now->mode == MODE_BUILD_ONLY);
}

static bool is_of_kind(const Comparison *comparison, const DeviceResult *device, const char *kind) {
    return strcmp(escape_utf8(comparison->arena, outcome_kind(device)), kind) == 0;
}

static void list_regression(Comparison *comparison, const DeviceResult *device,
                            const BaselineCell *failed) {
    Arena *arena = comparison->arena;
    const char *line = tally_line(arena, comparison->name, device->kind);
    if (failed)
        line = str_printf(arena, "%s (%s now, %s in the baseline; --quarantine excuses both)", line,
                          verdict_name(device->verdict), verdict_name(failed->verdict));
    tally_list(comparison->tally, LISTING_REGRESSIONS, line, NULL);
}

static void judge_device(Comparison *comparison, DeviceResult *device) {
    Verdict now = device_result_verdict(device);
    const BaselineCell *failed = NULL;
    VEC_EACH (cell, &comparison->cells)
        if (verdict_is_failure(cell->verdict) && (!failed || cell->verdict == now) &&
            covers_combinations(run_then(comparison, cell), run_now(comparison)) &&
            (!comparison->baseline->runs.count || is_of_kind(comparison, device, cell->kind)))
            failed = cell;
    if (failed && failed->verdict == now && !device->excuse)
        device->excuse = EXCUSE_BASELINE;
    if (outcome_fails_run(device))
        list_regression(comparison, device, failed);
    else if (failed && !device->reruns && (now == VERDICT_PASS || now == VERDICT_FLAKYPASS) &&
             is_comparable(comparison, failed) && outcome_run_executes(&run_now(comparison)->info))
        tally_list(comparison->tally, LISTING_FIXED, comparison->name, device->kind);
}

// Without hashes, only the file's change time can show that it is unchanged, and only on the
// machine of both runs.
static bool is_untouched_since(const Comparison *comparison, const RunRecord *then) {
    const RunRecord *now = run_now(comparison);
    const char *source = comparison->result->source, *here = outcome_hostname(comparison->arena);
    struct stat status;
    return str_is(str_of(then->hostname), here) && str_is(str_of(now->hostname), here) && source &&
           strcmp(source, comparison->before->source) == 0 && stat(source, &status) == 0 &&
           clock_seconds(status.st_ctim) < fmin(then->info.started, now->info.started);
}

static bool is_unchanged(Comparison *comparison, const RunRecord *then) {
    Hash before = comparison->before->text_hash, now = comparison->result->text_hash;
    if (!hash_is_zero(before) && !hash_is_zero(now))
        return hash_eq(before, now);
    // A run that records parameters also records hashes, so a missing hash means that the file is
    // or was empty.
    if (!then->lacks_params && !run_now(comparison)->lacks_params &&
        comparison->before->has_result && !comparison->before->file)
        return hash_eq(before, now);
    bool untouched = is_untouched_since(comparison, then);
    comparison->baseline->unknown_texts += !untouched;
    return untouched;
}

// What became of the test on a kind of device on which it once ran.
typedef enum Coverage {
    COVERAGE_KEPT,
    COVERAGE_NOT_ASKED, // this run has no such device, or stopped before the test
    COVERAGE_SKIPPED,
} Coverage;

static bool run_has_kind(const Comparison *comparison, const char *kind) {
    VEC_EACH (device, &run_now(comparison)->info.devices)
        if (strcmp(escape_utf8(comparison->arena, (*device)->kind), kind) == 0)
            return true;
    return strcmp(kind, "host") == 0;
}

static Coverage coverage_on(const Comparison *comparison, const char *kind) {
    bool has_kind = run_has_kind(comparison, kind), any_device = strcmp(kind, "host") == 0;
    bool stopped = false, all_skipped = true;
    VEC_EACH (device, &comparison->result->devices) {
        Verdict verdict = device_result_verdict(device);
        bool skipped = verdict == VERDICT_UNSUPPORTED || verdict == VERDICT_SKIPPED;
        bool is_it = any_device || is_of_kind(comparison, device, kind);
        if (comparison->has_own_past && device->run != comparison->run)
            continue;
        // A test that is malformed or left out has one result, for no device.
        if (!skipped && (is_it || (!device->kind && !outcome_passed(device))))
            return COVERAGE_KEPT;
        has_kind |= is_it;
        all_skipped &= skipped;
        stopped |= verdict == VERDICT_SKIPPED && run_now(comparison)->info.mode != MODE_BUILD_ONLY;
    }
    if (!has_kind)
        return all_skipped ? COVERAGE_NOT_ASKED : COVERAGE_KEPT;
    return stopped ? COVERAGE_NOT_ASKED : COVERAGE_SKIPPED;
}

// A skip is not new if some machine skipped the test in the baseline, since this may be that
// machine.
static bool ran_for_certain(const Comparison *comparison, const BaselineCell *cell) {
    VEC_EACH (other, &comparison->cells)
        if (!comparison->has_own_past && other->run != cell->run &&
            other->verdict == VERDICT_UNSUPPORTED && strcmp(other->kind, cell->kind) == 0)
            return false;
    return verdict_ran(cell->verdict) && is_comparable(comparison, cell);
}

static void judge_coverage(Comparison *comparison) {
    Words judged = {0};
    VEC_EACH (cell, &comparison->cells) {
        if (!ran_for_certain(comparison, cell) || words_has(judged, cell->kind))
            continue;
        Coverage coverage = coverage_on(comparison, cell->kind);
        if (coverage == COVERAGE_KEPT)
            continue;
        VEC_PUSH(comparison->arena, &judged, cell->kind);
        if (coverage == COVERAGE_SKIPPED && outcome_run_executes(&run_now(comparison)->info) &&
            is_unchanged(comparison, run_then(comparison, cell)))
            words_add_once(comparison->arena, &comparison->result->lost, cell->kind);
        else
            words_add_once(comparison->arena, &comparison->skipped, cell->kind);
    }
}

void changes_judge(Baseline *baseline, Arena *scratch, TestResult *result, Tally *tally) {
    static const BaselineTest absent = {0};
    const BaselineTest *before = baseline_meet(baseline, scratch, result);
    Comparison comparison = {
        baseline, scratch, result, tally, outcome_name(scratch, result), before ? before : &absent};
    VEC_EACH (device, &result->devices) {
        if (device == result->devices.items || device->run != comparison.run) {
            choose_run(&comparison, device->run);
            // A merge keeps only some of a rerun's results, so a rerun says nothing about coverage.
            if (!run_now(&comparison)->info.rerun)
                judge_coverage(&comparison);
        }
        judge_device(&comparison, device);
    }
    VEC_EACH (kind, &comparison.skipped)
        if (!words_has(result->lost, *kind))
            tally_list(tally, LISTING_NO_LONGER_RUN, comparison.name, *kind);
}

const char *changes_describe_lost(const Tally *tally) {
    return str_printf(tally->arena,
                      "%zu unchanged test%s ran in the baseline, and %s skipped now. If that is "
                      "meant, make these results the baseline, or use --quarantine",
                      tally->lost, text_plural(tally->lost), tally->lost == 1 ? "is" : "are");
}

// A run replaces the baseline's runs of the same name. If there are none, the whole merge replaces
// all of them.
static bool replaces_executed(const Baseline *baseline, Runs runs, const RunInfo *now) {
    bool has_own_past = false, own_executed = false, any_executed = !baseline->runs.count;
    VEC_EACH (past, &baseline->runs) {
        bool is_own = str_eq(str_of(past->info.name), str_of(now->name));
        bool executed = outcome_run_executes(&past->info) && past->info.mode != MODE_BUILD_ONLY;
        has_own_past |= is_own;
        own_executed |= is_own && executed;
        any_executed |= executed;
    }
    if (has_own_past)
        return own_executed;
    VEC_EACH (run, &runs)
        if (run->info.mode != MODE_BUILD_ONLY)
            return false;
    return any_executed;
}

const char *changes_describe_only_built(const Baseline *baseline, const Tally *tally) {
    VEC_EACH (run, &tally->runs) {
        const char *name = run->info.name;
        if (run->info.mode == MODE_BUILD_ONLY &&
            replaces_executed(baseline, tally->runs, &run->info))
            return str_printf(tally->arena,
                              "the baseline's tests ran, and %s only built them. Merge the results "
                              "of --run-only, or give a baseline from --build-only",
                              name ? str_printf(tally->arena, "run '%s'", name) : "this run");
    }
    return NULL;
}

Words changes_doubts(const Baseline *baseline, const Tally *tally) {
    Arena *arena = tally->arena;
    Words doubts = {0};
    const RunInfo *then = baseline->runs.count == 1 ? &baseline->runs.items->info : NULL;
    const RunInfo *now = &tally->runs.items->info;
    if (then && then->shard_count > 1 && tally->failing &&
        (tally->runs.count > 1 || now->shard != then->shard ||
         !hash_eq(now->list_hash, then->list_hash)))
        VEC_PUSH(
            arena, &doubts,
            str_printf(arena,
                       "the baseline is only shard %d of %d, and has no others' failures; give "
                       "--baseline the merged file",
                       then->shard, then->shard_count));
    else if (!baseline->any_seen && baseline->tests.entries.count && tally->reported &&
             !now->shard_count)
        VEC_PUSH(arena, &doubts,
                 "the baseline has none of these tests; has a suite's name changed?");
    VEC_EACH (past, &baseline->runs)
        if (!covers_combinations(past, tally->runs.items))
            words_add_once(
                arena, &doubts,
                str_printf(
                    arena,
                    "the baseline ran under %s, and knows nothing of the other combinations; "
                    "its failures excuse none here",
                    outcome_narrowing(arena, &past->info)));
    if (baseline->unknown_texts)
        VEC_PUSH(
            arena, &doubts,
            str_printf(arena,
                       "%zu new skip%s cannot fail the run, since nothing shows that the test is "
                       "unchanged: lit, gpulit 0.1.0 and prebuilt programs give no hash of it",
                       baseline->unknown_texts, text_plural(baseline->unknown_texts)));
    return doubts;
}
