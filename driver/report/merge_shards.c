#include "report/merge_shards.h"

#include "report/text.h"

enum { MOST_NAMED = 10 };

static void object_to_gap(Merger *merger, const Part *part, int first, int last) {
    const char *run = part_of_run(merger->arena, part);
    int count = part->run.info.shard_count;
    if (last - first >= MOST_NAMED)
        merger_object(merger, "shards %d to %d of %d%s are missing", first, last, count, run);
    for (int shard = first; last - first < MOST_NAMED && shard <= last; shard++)
        merger_object(merger, "shard %d of %d%s is missing", shard, count, run);
}

// Compares each part of the set with the first whose parameters are known.
static void check_options(Merger *merger, Parts set) {
    Arena *arena = merger->arena;
    const Part *first = NULL;
    bool unknown = false;
    VEC_EACH (part, &set) {
        unknown |= part->run.lacks_params;
        if (part->run.lacks_params)
            continue;
        first = first ? first : part;
        const char *how = part_compare_options(arena, first, part);
        if (how)
            merger_object(merger, "%s (%s) and %s (%s) %s", part_describe(arena, first),
                          first->file, part_describe(arena, part), part->file, how);
    }
    if (unknown && set.count > 1)
        VEC_PUSH(
            arena, &merger->merged->notices,
            str_printf(
                arena,
                "gpulit 0.1.0 recorded no -D values, so those of its shards%s are not compared",
                part_of_run(arena, set.items)));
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
        merger_object(merger, "%s (%s) and %s (%s) %s", part_describe(arena, first), first->file,
                      part_describe(arena, part), part->file, how);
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

// The most kinds of device of this kind's back end on any part that has this kind. A part with
// fewer has no replacement for it: an H100 may replace another shard's H200, but a CPU device that
// both have cannot.
static size_t most_of_backend(Arena *arena, Parts set, const char *kind) {
    size_t most = 0;
    VEC_EACH (part, &set) {
        Words kinds = kinds_of(arena, (Parts){part, 1});
        if (words_has(kinds, kind) && count_of_backend(kinds, kind) > most)
            most = count_of_backend(kinds, kind);
    }
    return most;
}

// Shards may run on different kinds of machine. But a machine that has lost its GPU would skip its
// whole share, so that is reported.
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
            words_join(arena, lacking, ", "), part_of_run(arena, set.items), *kind);
        if (matters)
            merger_object(merger,
                          "%s. Give every shard the same --device, or each kind of machine its own "
                          "--run-name",
                          remark);
        else if (lacking.count)
            VEC_PUSH(arena, &merger->merged->notices, remark);
    }
}

// Checks the shards of one run name. If they divide the same list, are all present, have as many
// tests in all as the list, and share none (merge_check_overlaps), then each test is in exactly
// one.
static void check_set(Merger *merger, Parts set) {
    Arena *arena = merger->arena;
    size_t objections = merger->merged->incomplete.count, selected = 0;
    const RunInfo *info = &set.items->run.info;
    int next = 1;
    VEC_EACH (part, &set) {
        int shard = part->run.info.shard;
        check_alike(merger, set.items, part);
        if (part != set.items && shard == part[-1].run.info.shard)
            merger_object(merger,
                          "%s is repeated, in %s and %s; each machine needs its own --run-name",
                          part_describe(arena, part), part[-1].file, part->file);
        if (part->run.info.shard_count == info->shard_count && shard >= next) {
            object_to_gap(merger, part, next, shard - 1);
            next = shard + 1;
        }
        selected += part->run.info.selected;
    }
    object_to_gap(merger, set.items, next, info->shard_count);
    if (objections == merger->merged->incomplete.count && info->shard_count &&
        selected < info->list_count)
        merger_object(merger,
                      "the shards%s took only %zu of the %zu tests; do they share --shard-times?",
                      part_of_run(arena, set.items), selected, info->list_count);
}

void merge_check_shards(Merger *merger) {
    Words names = {0};
    Part *parts = merger->parts.items;
    for (size_t first = 0, end = 0; first < merger->parts.count; first = end) {
        Parts set = {&parts[first]};
        for (;
             end < merger->parts.count && strcmp(part_name(set.items), part_name(&parts[end])) == 0;
             end++)
            set.count += !parts[end].run.info.rerun;
        if (!set.count)
            continue;
        check_set(merger, set);
        check_options(merger, set);
        check_devices(merger, set);
        VEC_PUSH(merger->arena, &names, part_name(set.items));
    }
    VEC_EACH (name, &merger->merged->expected)
        if (!words_has(names, *name))
            merger_object(merger, "run '%s' is expected, and missing", *name);
}

// Finds two shards of one run that both have the test. False if there are none.
static bool find_overlap(const Merger *merger, const TestResult *test, const Part *pair[2]) {
    VEC_EACH (one, &test->devices) {
        pair[0] = &merger->parts.items[one->run];
        for (const DeviceResult *other = test->devices.items; other < one; other++) {
            pair[1] = &merger->parts.items[other->run];
            if (!pair[0]->run.info.rerun && !pair[1]->run.info.rerun &&
                pair[0]->run.info.shard != pair[1]->run.info.shard &&
                strcmp(part_name(pair[0]), part_name(pair[1])) == 0)
                return true;
        }
    }
    return false;
}

void merge_check_overlaps(Merger *merger) {
    size_t count = 0;
    VEC_EACH (test, &merger->merged->tests.entries) {
        const Part *pair[2];
        if (find_overlap(merger, test->value, pair) && count++ < MOST_NAMED)
            merger_object(merger, "%s is in both shard %d and %s", test->key.ptr,
                          pair[1]->run.info.shard, part_describe(merger->arena, pair[0]));
    }
    if (count > MOST_NAMED)
        merger_object(merger, "%zu more test%s in two shards", count - MOST_NAMED,
                      count - MOST_NAMED == 1 ? " is" : "s are");
}
