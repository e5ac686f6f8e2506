#include "report/merge_unrun.h"

#include "report/text.h"

// In a merge that also has runs on devices, a test that was only built has not run.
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
                   part_describe(merger->arena, first), first->file);
    if (words_has(merged->expected, part_name(first)))
        merger_object(merger,
                      "%s, though it is expected. Merge the results of its --run-only instead",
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

// Reports the tests that were only built, since they would be counted with the tests that passed.
static void check_only_built(Merger *merger) {
    Merged *merged = merger->merged;
    VEC_EACH (part, &merger->parts)
        if (part == merger->parts.items || strcmp(part_name(part), part_name(part - 1)) != 0)
            check_built_set(merger, part);
    Words names = {0};
    VEC_EACH (name, &merged->ran_nowhere)
        if (was_only_built(merged, map_get(&merged->tests, str_of(*name))))
            VEC_PUSH(merger->arena, &names, *name);
    if (names.count)
        merger_object(merger,
                      "%zu test%s passed under --build-only and ran nowhere, such as %s. Merge the "
                      "results of --build-only apart from the others",
                      names.count, text_plural(names.count), names.items[0]);
}

// A file that one machine skips has run if its cases ran on another machine.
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

void merge_check_unrun(Merger *merger) {
    list_ran_nowhere(merger->arena, merger->merged);
    check_only_built(merger);
}
