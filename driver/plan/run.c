#include "plan/run.h"

#include "device/inventory.h"

static void add_lanes(Run *run, int pool) {
    Lane twins = {.is_pool = true};
    VEC_EACH (device, &run->devices)
        if ((*device)->pool == pool)
            VEC_PUSH(run->arena, &twins.devices, *device);
    if (twins.devices.count)
        VEC_PUSH(run->arena, &run->lanes, twins);
    for (size_t i = 0;
         run->options->each_device && twins.devices.count > 1 && i < twins.devices.count; i++)
        VEC_PUSH(run->arena, &run->lanes, (Lane){{&twins.devices.items[i], 1}});
}

Run run_make(Arena *arena, const RunOptions *options, Devices devices, Cache *cache) {
    Run run = {arena, options, devices, cache};
    for (int pool = 0; pool < (int)devices.count; pool++)
        add_lanes(&run, pool);
    return run;
}

const Vocabulary *run_vocabulary(Run *run) {
    if (!run->vocabulary.names.count)
        inventory_vocabulary(run->arena, &run->vocabulary.names, &run->vocabulary.prefixes);
    return &run->vocabulary;
}

void *run_recall(const Run *run, Memo memo, Str key) {
    return map_get(&run->memos[memo], key);
}

void run_remember(Run *run, Memo memo, Str key, void *value) {
    map_put(run->arena, &run->memos[memo], str_copy(run->arena, key), value);
}
