#include "report/baseline.h"

#include "base/escape.h"
#include "report/results_file.h"

// The worst verdict of a test on one kind of device.
typedef struct Before {
    const char *kind;
    Verdict verdict;
    struct Before *next;
} Before;

static Before *find_kind(Before *list, const char *kind) {
    while (list && strcmp(list->kind, kind) != 0)
        list = list->next;
    return list;
}

static const char *keep_kind(Baseline *baseline, const char *kind) {
    char *kept = map_get(&baseline->kinds, str_of(kind));
    if (!kept) {
        kept = str_dup(baseline->arena, str_of(kind));
        map_put(baseline->arena, &baseline->kinds, str_of(kept), kept);
    }
    return kept;
}

static void remember(Baseline *baseline, const char *name, const char *kind, Verdict verdict) {
    Before *list = map_get(&baseline->tests, str_of(name)), *before = find_kind(list, kind);
    if (!before) {
        before = ARENA_NEW(baseline->arena, Before);
        *before = (Before){keep_kind(baseline, kind), verdict, list};
        map_put(baseline->arena, &baseline->tests, str_of(name), before);
    }
    if (verdict > before->verdict)
        before->verdict = verdict;
}

// A file whose cases ran was built, and has a result of its own once it is skipped or does not
// build.
static void take_result(void *context, const TestResult *result) {
    Baseline *baseline = context;
    const char *name = outcome_name(baseline->arena, result);
    const char *file = outcome_origin_name(baseline->arena, result);
    VEC_EACH (device, &result->devices) {
        Verdict verdict = device_result_verdict(device);
        if (verdict_ran(verdict) || verdict_is_failure(verdict))
            remember(baseline, name, outcome_kind(device), verdict);
        if (verdict_ran(verdict) && file)
            remember(baseline, file, outcome_kind(device), verdict_of((Judgement){ENDED_PASSED}));
    }
}

bool baseline_load(Arena *arena, Baseline *baseline, const char *path, Diag *diag) {
    *baseline = (Baseline){arena};
    ResultsFile file = {path, take_result, baseline};
    bool ok = results_file_read(arena, &file, diag);
    baseline->from_lit = !file.runs.count;
    return ok;
}

// XPASS is a test that works, so a real failure after it is news, and so is the reverse.
static bool fails_alike(Verdict then, Verdict now) {
    return verdict_is_failure(then) && (then == VERDICT_XPASS) == (now == VERDICT_XPASS);
}

// The listing that the change belongs in, or LISTING_COUNT.
static Listing judge_device(DeviceResult *device, Verdict then) {
    Verdict now = device_result_verdict(device);
    if (verdict_is_failure(now)) {
        if (!device->excuse && fails_alike(then, now))
            device->excuse = EXCUSE_BASELINE;
        return device->excuse ? LISTING_COUNT : LISTING_REGRESSIONS;
    }
    if (verdict_is_failure(then) && (now == VERDICT_PASS || now == VERDICT_FLAKYPASS))
        return LISTING_FIXED;
    if (verdict_ran(then) && (now == VERDICT_UNSUPPORTED || now == VERDICT_SKIPPED))
        return LISTING_NO_LONGER_RUN;
    return LISTING_COUNT;
}

void baseline_judge(const Baseline *baseline, Arena *scratch, TestResult *result, Tally *tally) {
    const char *name = outcome_name(scratch, result);
    Before *list = map_get(&baseline->tests, str_of(escape_utf8(scratch, name)));
    bool compared = false;
    VEC_EACH (device, &result->devices) {
        const Before *before =
            baseline->from_lit ? list : find_kind(list, escape_utf8(scratch, outcome_kind(device)));
        compared |= before != NULL;
        Verdict then = before ? before->verdict : verdict_of((Judgement){ENDED_EXCLUDED});
        Listing listing = judge_device(device, then);
        if (listing != LISTING_COUNT)
            tally_list(tally, listing, name, device->kind);
    }
    if (compared || (result->verdict != VERDICT_UNSUPPORTED && result->verdict != VERDICT_SKIPPED))
        return;
    for (; list; list = list->next)
        if (verdict_ran(list->verdict))
            tally_list(tally, LISTING_NO_LONGER_RUN, name,
                       strcmp(list->kind, "host") == 0 ? NULL : list->kind);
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
