#include "report/merge_reruns.h"

#include "report/text.h"
#include "suite/ties.h"

#include <math.h>

typedef struct Rerun {
    Merger *merger;
    const Part *part;
    int run;          // its position, as in DeviceResult
    size_t elsewhere; // failures whose test it tried, but not on their device
    size_t eased;     // failures whose test passed with another configuration or more time
} Rerun;

static const Part *part_of(const Rerun *rerun, const DeviceResult *device) {
    return &rerun->merger->parts.items[device->run];
}

// Whether the result is of a shard of the same run, or of a rerun before this one.
static bool is_earlier(const Rerun *rerun, const DeviceResult *device) {
    return device->run < rerun->run &&
           strcmp(part_name(part_of(rerun, device)), part_name(rerun->part)) == 0;
}

// The result's device, as its run recorded it. The host has no driver and no UUID.
static Device device_of(const Rerun *rerun, const DeviceResult *result) {
    VEC_EACH (device, &part_of(rerun, result)->run.info.devices)
        if (strcmp((*device)->id, outcome_id(result)) == 0)
            return **device;
    return (Device){0};
}

static bool is_same_kind(const DeviceResult *one, const DeviceResult *other) {
    return strcmp(outcome_kind(one), outcome_kind(other)) == 0;
}

static bool fails(const DeviceResult *device) {
    return verdict_is_failure(device_result_verdict(device));
}

static bool has_result_in(const Rerun *rerun, const TestResult *test) {
    VEC_EACH (device, &test->devices)
        if (device->run == rerun->run)
            return true;
    return false;
}

static bool is_twin(const Rerun *rerun, const DeviceResult *one, const DeviceResult *other) {
    return is_same_kind(one, other) &&
           str_eq(str_of(device_of(rerun, one).driver), str_of(device_of(rerun, other).driver));
}

// Every machine has a cuda:0, so the ID alone does not say which card it is.
static bool is_same_device(const Rerun *rerun, const DeviceResult *one, const DeviceResult *other) {
    Str uuid = str_of(device_of(rerun, one).uuid);
    return strcmp(outcome_id(one), outcome_id(other)) == 0 &&
           str_eq(uuid, str_of(device_of(rerun, other).uuid)) &&
           (uuid.len || str_eq(str_of(part_of(rerun, one)->run.hostname),
                               str_of(part_of(rerun, other)->run.hostname)));
}

// Whether a rerun's result can replace an earlier one. A result from any twin can, except under
// --each-device, where each device has its own result.
static bool answers_for(const Rerun *rerun, const TestResult *test, const DeviceResult *later,
                        const DeviceResult *earlier) {
    if (later->run != rerun->run || !is_earlier(rerun, earlier) || !is_twin(rerun, later, earlier))
        return false;
    bool has_own = earlier->kind && part_of(rerun, earlier)->run.info.each_device;
    VEC_EACH (twin, &test->devices)
        has_own |= twin != earlier && twin->run == earlier->run && is_twin(rerun, twin, earlier);
    return !has_own || is_same_device(rerun, later, earlier);
}

// The worst of the rerun's results that can replace this one, or NULL.
static const DeviceResult *find_answer(const Rerun *rerun, const TestResult *test,
                                       const DeviceResult *earlier) {
    const DeviceResult *worst = NULL;
    VEC_EACH (later, &test->devices)
        if (answers_for(rerun, test, later, earlier) &&
            (!worst || device_result_verdict(later) > device_result_verdict(worst)))
            worst = later;
    return worst;
}

// Whether the later result clears the failure. It must have run the test without updating it, and
// with the same XFAIL expectation.
static bool clears(const DeviceResult *later, Verdict failure) {
    Verdict verdict = device_result_verdict(later);
    if (verdict == VERDICT_XFAIL)
        return failure != VERDICT_FAIL;
    return (verdict == VERDICT_PASS || verdict == VERDICT_FLAKYPASS) && failure != VERDICT_XPASS &&
           !later->launches.updated.count;
}

// A pass with another lit.yml, or with more time after a TIMEOUT, does not show that a test is
// flaky.
static bool is_eased(const Rerun *rerun, const DeviceResult *later, const DeviceResult *earlier) {
    double now = rerun->part->run.info.timeout, then = part_of(rerun, earlier)->run.info.timeout;
    // A rerun that failed in another way may have replaced a TIMEOUT.
    if ((earlier->verdict == VERDICT_TIMEOUT || earlier->reruns) && now != then &&
        !(now > 0 && now < then))
        return true;
    return !hash_is_zero(earlier->config_hash) &&
           !hash_eq(earlier->config_hash, later->config_hash);
}

// An excuse that only the rerun has is dropped, since it would hide the earlier failure.
static const char *excuse_of_both(const DeviceResult *earlier, const DeviceResult *later) {
    if (!fails(later) || !fails(earlier))
        return later->excuse;
    bool covers = later->excuse || later->verdict == earlier->verdict ||
                  str_is(str_of(earlier->excuse), EXCUSE_QUARANTINE);
    return covers ? earlier->excuse : NULL;
}

// The result keeps its run and its place in that run's time line.
static void replace(const Rerun *rerun, DeviceResult *earlier, const DeviceResult *later) {
    Arena *arena = rerun->merger->arena;
    DeviceResult before = *earlier;
    earlier->last_rerun = fmax(rerun->part->run.info.started, later->last_rerun);
    if (fails(&before))
        VEC_PUSH(arena, &earlier->attempts, outcome_log(&before));
    VEC_APPEND(arena, &earlier->attempts, &later->attempts);
    earlier->attempts_allowed = (int)earlier->attempts.count + 1;
    earlier->reruns += 1 + later->reruns;
    earlier->verdict = later->verdict == VERDICT_PASS
                           ? verdict_of((Judgement){ENDED_PASSED, .retried = true})
                           : later->verdict;
    earlier->excuse = excuse_of_both(&before, later);
    earlier->forced = false;
    earlier->reason = later->reason;
    earlier->missing = later->missing;
    earlier->output = later->output;
    earlier->line = later->line;
    earlier->reproduce = later->reproduce;
    earlier->launches = later->launches;
    VEC_EACH (warning, &later->warnings)
        words_add_once(arena, &earlier->warnings, *warning);
}

static void take_answer(Rerun *rerun, DeviceResult *earlier, const DeviceResult *later) {
    // An earlier merge has applied a newer rerun to this result, so that verdict stands.
    if (earlier->last_rerun > rerun->part->run.info.started) {
        if (fails(later)) {
            VEC_PUSH(rerun->merger->arena, &earlier->attempts, outcome_log(later));
            earlier->attempts_allowed++;
            earlier->reruns++;
        }
        return;
    }
    bool passes_now = fails(earlier) && clears(later, earlier->verdict);
    if (passes_now && is_eased(rerun, later, earlier))
        rerun->eased++;
    else if (passes_now || fails(later))
        replace(rerun, earlier, later);
}

static bool is_answer(const Rerun *rerun, const TestResult *test, const DeviceResult *later) {
    VEC_EACH (earlier, &test->devices)
        if (answers_for(rerun, test, later, earlier))
            return true;
    return false;
}

// A rerun's result that replaces nothing, such as one on another kind of device, is kept beside the
// earlier ones.
static void lay_over(Rerun *rerun, TestResult *test) {
    Arena *arena = rerun->merger->arena;
    TestResult laid = {0};
    VEC_EACH (device, &test->devices) {
        if (is_answer(rerun, test, device))
            continue;
        VEC_PUSH(arena, &laid.devices, *device);
        const DeviceResult *later = find_answer(rerun, test, device);
        if (later)
            take_answer(rerun, VEC_LAST(&laid.devices), later);
        rerun->elsewhere += !later && is_earlier(rerun, device) && fails(device);
    }
    test->devices = laid.devices;
    test_result_settle(test);
    rerun->merger->merged->runs.items[rerun->run].reported -= !has_result_in(rerun, test);
}

static bool began_before(const Rerun *rerun, const DeviceResult *earlier) {
    return rerun->part->run.info.started < part_of(rerun, earlier)->run.info.started;
}

// A file that failed to build has a result of its own, but once it builds only its cases have
// results. They clear the file's failure only if the rerun was not filtered.
static void clear_failed_build(Rerun *rerun, const TestResult *test_case) {
    const RunInfo *info = &rerun->part->run.info;
    Arena *arena = rerun->merger->arena;
    const char *name = outcome_origin_name(arena, test_case);
    TestResult *file = name ? map_get(&rerun->merger->merged->tests, str_of(name)) : NULL;
    if (!file || info->filtered || !hash_eq(file->text_hash, test_case->text_hash) ||
        hash_is_zero(file->text_hash))
        return;
    DeviceResult built = {.verdict = verdict_of((Judgement){ENDED_PASSED}),
                          .output = STR("It built in the rerun, and its cases ran.\n"),
                          .config_hash = test_case->devices.items->config_hash};
    VEC_EACH (later, &test_case->devices)
        VEC_EACH (earlier, &file->devices)
            if (answers_for(rerun, file, later, earlier) && fails(earlier) &&
                outcome_passed(later) && !began_before(rerun, earlier))
                take_answer(rerun, earlier, &built);
    test_result_settle(file);
}

// A fixture has a different name in each shard that ran it. A rerun runs it under one name, and
// that result applies to all.
static void answer_for_copies(Rerun *rerun) {
    Arena scratch = {0};
    Map *tests = &rerun->merger->merged->tests, tried = {0};
    VEC_EACH (entry, &tests->entries)
        if (has_result_in(rerun, entry->value))
            map_put(&scratch, &tried, ties_name_in_no_shard(entry->key), entry->value);
    VEC_EACH (entry, &tests->entries) {
        TestResult *copy = entry->value;
        const TestResult *own = map_get(&tried, ties_name_in_no_shard(entry->key));
        if (!own || has_result_in(rerun, copy) || hash_is_zero(own->text_hash) ||
            !hash_eq(own->text_hash, copy->text_hash))
            continue;
        VEC_EACH (earlier, &copy->devices) {
            const DeviceResult *later = find_answer(rerun, own, earlier);
            if (later && fails(earlier) && !began_before(rerun, earlier))
                take_answer(rerun, earlier, later);
        }
        test_result_settle(copy);
    }
    arena_release(&scratch);
}

// A part that began after the rerun, and has one of its tests; or NULL.
static const Part *find_newer(const Rerun *rerun) {
    VEC_EACH (entry, &rerun->merger->merged->tests.entries) {
        const TestResult *test = entry->value;
        VEC_EACH (device, &test->devices)
            if (is_earlier(rerun, device) && began_before(rerun, device) &&
                has_result_in(rerun, test))
                return part_of(rerun, device);
    }
    return NULL;
}

static const Part *find_first_of_run(const Rerun *rerun) {
    VEC_EACH (part, &rerun->merger->parts)
        if (!part->run.info.rerun && strcmp(part_name(part), part_name(rerun->part)) == 0)
            return part;
    return NULL;
}

static bool is_same_run(const Part *one, const Part *other) {
    return other->run.info.rerun && one->run.info.started == other->run.info.started &&
           one->run.info.shard == other->run.info.shard &&
           str_eq(str_of(one->run.hostname), str_of(other->run.hostname)) &&
           strcmp(part_name(one), part_name(other)) == 0;
}

// Why the rerun does not belong to these results, or NULL.
static const char *find_mismatch(const Rerun *rerun) {
    Arena *arena = rerun->merger->arena;
    const Part *part = rerun->part, *first = find_first_of_run(rerun);
    if (!first)
        return "has no run to be laid over. Merge the results that it repeats too, and give both "
               "the same --run-name";
    if (is_same_run(part, part - 1))
        return str_printf(arena, "is also in %s", part[-1].file);
    if (part->run.info.mode != first->run.info.mode)
        return str_printf(arena, "and %s differ in --dry-run, --build-only or --run-only",
                          first->file);
    const char *how = first->run.lacks_params ? NULL : part_compare_options(arena, part, first);
    if (how)
        return str_printf(arena, "and %s %s", first->file, how);
    const Part *newer = find_newer(rerun);
    return newer ? str_printf(arena, "is older than %s (%s), so it is left from an earlier run",
                              part_describe(arena, newer), newer->file)
                 : NULL;
}

// Whether the part ran and reported all its tests. The merge reports any part that did not.
static bool is_whole(const Part *part) {
    return !part->run.incomplete.count && outcome_run_executes(&part->run.info) &&
           !part->run.failures_only && part->found == part->run.reported;
}

static void notice_uncleared(const Rerun *rerun, const char *verb, size_t count, const char *why) {
    Arena *arena = rerun->merger->arena;
    if (count)
        VEC_PUSH(arena, &rerun->merger->merged->notices,
                 str_printf(arena, "%s (%s) %s %zu failure%s%s", part_describe(arena, rerun->part),
                            rerun->part->file, verb, count, text_plural(count), why));
}

static void apply(Rerun *rerun) {
    Merger *merger = rerun->merger;
    answer_for_copies(rerun);
    VEC_EACH (entry, &merger->merged->tests.entries) {
        if (!has_result_in(rerun, entry->value))
            continue;
        const TestText *text = map_get(&merger->texts, entry->key);
        clear_failed_build(rerun, entry->value);
        if (!text || !text->differs)
            lay_over(rerun, entry->value);
    }
    notice_uncleared(rerun, "did not try", rerun->elsewhere, " on a device that could clear it");
    notice_uncleared(rerun, "does not clear", rerun->eased,
                     ", since it passed with another lit.yml or a longer --timeout");
}

void merge_apply_reruns(Merger *merger) {
    VEC_EACH (part, &merger->parts) {
        if (!part->run.info.rerun)
            continue;
        Rerun rerun = {merger, part, (int)(part - merger->parts.items)};
        const char *mismatch = find_mismatch(&rerun);
        if (mismatch)
            merger_object(merger, "%s (%s) %s", part_describe(merger->arena, part), part->file,
                          mismatch);
        else if (is_whole(part))
            apply(&rerun);
    }
}
