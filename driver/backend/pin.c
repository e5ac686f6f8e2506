#include "backend/pin.h"

#define CUDA_MASK "CUDA_VISIBLE_DEVICES"
#define HIP_MASK "HIP_VISIBLE_DEVICES"
#define ROCR_MASK "ROCR_VISIBLE_DEVICES"
#define AMD_OPENCL_MASK "GPU_DEVICE_ORDINAL"
#define INTEL_MASK "ZE_AFFINITY_MASK"

// The variables that list devices. Any other is the same for all twins.
static const struct {
    const char *name, *separator;
} lists[] = {
    {"GPULIT_DEVICE", ","}, {CUDA_MASK, ","},
    {HIP_MASK, ","},        {ROCR_MASK, ","},
    {AMD_OPENCL_MASK, ","}, {INTEL_MASK, ","},
    {"POCL_DEVICES", " "},  {"ONEAPI_DEVICE_SELECTOR", ";"},
};

static void join_entry(Arena *arena, Env *env, const char *entry) {
    Str name, value;
    str_cut(str_of(entry), '=', &name, &value);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const char *earlier = str_is(name, lists[i].name) ? env_get(*env, lists[i].name) : NULL;
        if (earlier)
            entry = str_printf(arena, "%s=%s%s%.*s", lists[i].name, earlier, lists[i].separator,
                               STR_ARG(value));
    }
    env_put(arena, env, entry);
}

Words pin_join(Arena *arena, Devices held) {
    Env env = {0};
    Words positions = {0};
    VEC_EACH (device, &held) {
        VEC_PUSH(arena, &positions, str_printf(arena, "%zu", positions.count));
        join_entry(arena, &env, str_printf(arena, "GPULIT_DEVICE=%s", (*device)->id));
        VEC_EACH (entry, &(*device)->pin)
            join_entry(arena, &env, *entry);
    }
    // HIP's mask counts within ROCr's.
    if (env_get(env, ROCR_MASK))
        env_set(arena, &env, HIP_MASK, words_join(arena, positions, ","));
    return env.entries;
}

static void pin(Arena *arena, Device *device, const char *name, const char *value) {
    VEC_PUSH(arena, &device->pin, str_printf(arena, "%s=%s", name, value));
}

// For masks that show devices in the order that they list them.
static const char *mask_entry(Arena *arena, const char *mask, int position) {
    Words entries = words_split(arena, str_of(mask), ",");
    return (size_t)position < entries.count ? entries.items[position]
                                            : str_printf(arena, "%d", position);
}

void pin_nvidia(Arena *arena, Device *device, int position, Env inherited) {
    const char *family = strstr(device->name, " MIG ") ? "MIG" : "GPU";
    pin(arena, device, CUDA_MASK,
        device->uuid ? str_printf(arena, "%s-%s", family, device->uuid)
                     : mask_entry(arena, env_get(inherited, CUDA_MASK), position));
}

// The card of an entry such as `1` or `1.0`; -1 if it names none.
static int64_t card_of(const char *entry) {
    Str card, tile;
    int64_t number;
    str_cut(str_of(entry), '.', &card, &tile);
    return str_to_int(card, &number) ? number : -1;
}

static int64_t next_card(Words entries, int64_t after) {
    int64_t next = -1;
    VEC_EACH (entry, &entries) {
        int64_t card = card_of(*entry);
        if (card > after && (next < 0 || card < next))
            next = card;
    }
    return next;
}

// Intel's driver shows cards in its own order, whatever the mask's, and the tiles of a card as one.
void pin_intel(Arena *arena, Device *device, int position, Env inherited) {
    Words entries = words_split(arena, str_of(env_get(inherited, INTEL_MASK)), ","), own = {0};
    int64_t card = next_card(entries, -1);
    for (int i = 0; i < position && card >= 0; i++)
        card = next_card(entries, card);
    VEC_EACH (entry, &entries)
        if (card >= 0 && card_of(*entry) == card)
            VEC_PUSH(arena, &own, *entry);
    pin(arena, device, INTEL_MASK,
        own.count ? words_join(arena, own, ",") : str_printf(arena, "%d", position));
}

void pin_hip(Arena *arena, Device *device, const char *serial, Env inherited) {
    if (serial) {
        pin(arena, device, ROCR_MASK, str_printf(arena, "GPU-%s", serial));
        pin(arena, device, HIP_MASK, "0");
        return;
    }
    // HIP obeys CUDA's variable when its own is empty.
    const char *mask = env_get(inherited, HIP_MASK);
    if (!mask || !*mask)
        mask = env_get(inherited, CUDA_MASK);
    pin(arena, device, HIP_MASK, mask_entry(arena, mask, device->ordinal));
}

// PoCL's CPU devices are named after the driver that makes them.
static void pin_pocl(Arena *arena, Device *device) {
    static const char *const drivers[] = {"basic", "pthread", "cpu-minimal", "cpu-tbb", "cpu"};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        Str name = str_of(device->name);
        if (str_skip(&name, str_of(drivers[i])) && str_starts(name, STR("-"))) {
            pin(arena, device, "POCL_DEVICES", drivers[i]);
            return;
        }
    }
}

void pin_opencl(Arena *arena, Device *device, const char *icd, int position, Env inherited) {
    const Features *features = &device->features;
    // ocl-icd takes a library in the first variable. Khronos's loader finds no folder there, and
    // takes the second.
    if (icd) {
        pin(arena, device, "OCL_ICD_VENDORS", icd);
        pin(arena, device, "OCL_ICD_FILENAMES", icd);
    }
    if (features_has(features, STR("pocl")) && env_get(inherited, "POCL_DEVICES"))
        pin_pocl(arena, device);
    else if (features_has(features, STR("nvidia")))
        pin_nvidia(arena, device, position, inherited);
    else if (features_has(features, STR("intel")) && features_has(features, STR("gpu")))
        pin_intel(arena, device, position, inherited);
    else if (features_has(features, STR("amd")))
        pin(arena, device, AMD_OPENCL_MASK,
            mask_entry(arena, env_get(inherited, AMD_OPENCL_MASK), position));
}
