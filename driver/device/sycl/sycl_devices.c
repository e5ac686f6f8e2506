#include "device/sycl/sycl_devices.h"

#include "backend/facts.h"
#include "backend/registry.h"
#include "device/lister.h"
#include "device/survey.h"
#include "os/clock.h"
#include "os/process.h"

#define V2_FEATURE "level_zero_v2_adapter"

static bool has(const Device *device, const char *feature) {
    return features_has(&device->features, str_of(feature));
}

static Device *copy_device(Arena *arena, const Device *device) {
    Device *copy = ARENA_NEW(arena, Device);
    *copy = *device;
    copy->features = (Features){0};
    copy->properties = (Map){0};
    copy->pin = words_copy(arena, device->pin);
    features_add_all(arena, &copy->features, &device->features);
    VEC_EACH (entry, &device->properties.entries)
        map_put(arena, &copy->properties, entry->key, entry->value);
    return copy;
}

Devices sycl_devices_of_profile(Arena *arena, Devices recorded) {
    Devices offered = {0};
    VEC_EACH (device, &recorded) {
        if (!device_property(*device, "sycl_triple") || has(*device, "accelerator"))
            continue;
        Device *copy = copy_device(arena, *device);
        copy->listed_by = &sycl_lister;
        facts_number(arena, copy, facts_next_ordinal(offered, copy->backend));
        VEC_PUSH(arena, &offered, copy);
    }
    return offered;
}

// Whether only sycl-ls may set this feature, since it says what SYCL can do with a card.
static bool is_decided_by_sycl(Str feature) {
    return str_starts(feature, STR("aspect-")) || str_starts(feature, STR("arch-")) ||
           str_starts(feature, STR("sg-")) || str_is(feature, V2_FEATURE);
}

// The driver's version is replaced too, since SYCL reports CUDA's version, or an encoded one of
// HIP.
void sycl_devices_adopt(Arena *arena, Device *listed, const Device *probed) {
    Facts facts = {arena, listed};
    Words names = features_names(arena, &probed->features);
    VEC_EACH (name, &names)
        facts_add_if(facts, !is_decided_by_sycl(str_of(*name)), *name);
    VEC_EACH (entry, &probed->features.values.entries)
        if (entry->value)
            features_set_value(arena, &listed->features, entry->key.ptr, entry->value);
    VEC_EACH (entry, &probed->properties.entries)
        if (!str_of(device_property(listed, entry->key.ptr)).len)
            facts_set(facts, entry->key.ptr, entry->value);
    if (*probed->driver)
        listed->driver = probed->driver;
    facts_set(facts, "driver", listed->driver);
    listed->pci = probed->pci;
    listed->takes_one_process = probed->takes_one_process;
}

static const struct {
    const char *name, *backend, *triple;
    // `all` includes it if --print-targets has this; "" always, NULL never.
    const char *architecture;
} targets[] = {
    {"spir", "opencl", "spir64", ""},
    {"nvidia", "cuda", "nvptx64-nvidia-cuda", "nvptx64"},
    {"amd", "hip", "amdgcn-amd-amdhsa", "amdgcn"},
    {"native_cpu", "native_cpu", "native_cpu"},
    {"spir_gen", "opencl", "spir64_gen"},
    {"spir_x86_64", "opencl", "spir64_x86_64"},
};

static Words all_targets(Arena *arena, const char *compiler, Env env, Diag *diag) {
    Ran ran = {0};
    if (compiler && *compiler)
        process_run(arena, (Spawn){.argv = WORDS(compiler, "--print-targets"), .env = env},
                    clock_now() + survey_seconds(diag), &ran);
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i].architecture &&
            (!*targets[i].architecture || str_has(ran.out, str_of(targets[i].architecture))))
            VEC_PUSH(arena, &names, targets[i].name);
    return names;
}

static bool add_target(Arena *arena, Str name, Devices *devices, Diag *diag) {
    Words known = {0};
    str_skip(&name, STR("target-"));
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        VEC_PUSH(arena, &known, targets[i].name);
        if (!str_is(name, targets[i].name))
            continue;
        Facts facts = {arena, ARENA_NEW(arena, Device)};
        const char *feature = str_printf(arena, "target-%s", targets[i].name);
        *facts.device = (Device){.id = feature,
                                 .backend = targets[i].backend,
                                 .type = "target",
                                 .name = feature,
                                 .kind = feature,
                                 .driver = "",
                                 .recorded = true,
                                 .listed_by = &sycl_lister,
                                 .target_only = true};
        facts_add(facts, feature);
        facts_add_if(facts, str_starts(name, STR("spir")), "spir-family");
        facts_set(facts, "sycl_triple", targets[i].triple);
        VEC_PUSH(arena, devices, facts.device);
        return true;
    }
    return diag_error(diag, NOWHERE, "sycl_build_targets takes `all` or some of %s, not '%.*s'",
                      words_join(arena, known, ";"), STR_ARG(name));
}

bool sycl_devices_of_targets(Arena *arena, const SyclRequest *request, Env env, Devices *devices,
                             Diag *diag) {
    Words names = {0}, given = strcmp(request->targets, "all") == 0
                                   ? all_targets(arena, request->compiler, env, diag)
                                   : words_split(arena, str_of(request->targets), ";");
    VEC_EACH (name, &given)
        words_add_once(arena, &names, *name);
    VEC_EACH (name, &names)
        if (!add_target(arena, str_of(*name), devices, diag))
            return false;
    return true;
}

// One entry of `sycl_devices`.
typedef struct Entry {
    const char *text;
    const char *prefix;  // as written: `level_zero_v2`
    const char *backend; // `level_zero`
    const char *which;   // `gpu`, `*`, a number or `arch-NAME`
} Entry;

static bool parse_entry(Arena *arena, const char *text, Entry *entry, Diag *diag) {
    Words backends = WORDS("opencl", "level_zero", "level_zero_v1", "level_zero_v2", "cuda", "hip",
                           "native_cpu", "offload");
    Str prefix, which;
    str_cut(str_of(text), ':', &prefix, &which);
    str_skip(&prefix, STR("ext_oneapi_"));
    *entry = (Entry){text, str_dup(arena, prefix), .which = str_dup(arena, which)};
    entry->backend = str_starts(prefix, STR("level_zero")) ? "level_zero" : entry->prefix;
    if (words_has(WORDS("acc", "fpga"), entry->which))
        entry->which = "accelerator";
    int64_t number;
    if (words_has(backends, entry->prefix) &&
        (words_has(WORDS("cpu", "gpu", "accelerator", "*"), entry->which) ||
         str_starts(which, STR("arch-")) || str_to_int(which, &number)))
        return true;
    diag_report_error(diag, NOWHERE, "sycl_devices: '%s' is not BACKEND:DEVICE", text);
    diag_hint(diag, "BACKEND is one of %s; DEVICE is cpu, gpu, a number or arch-NAME",
              words_join(arena, backends, ", "));
    return false;
}

static bool entry_matches(const Entry *entry, const Device *device) {
    int64_t number;
    if (strcmp(entry->backend, device->backend) != 0)
        return false;
    if (str_to_int(str_of(entry->which), &number))
        return number == device->ordinal;
    return strcmp(entry->which, "*") == 0 || has(device, entry->which);
}

// Tests may print or match ONEAPI_DEVICE_SELECTOR, so it has intel/llvm's form, BACKEND:TYPE,
// wherever that names just one device.
static void pin_selector(Arena *arena, Device *device, Devices listed) {
    int alike = 0;
    VEC_EACH (other, &listed)
        alike += strcmp((*other)->backend, device->backend) == 0 && has(*other, device->type);
    const char *which = alike == 1 && !has(device, "accelerator")
                            ? device->type
                            : device_property(device, "ordinal");
    device->pin = (Words){0};
    VEC_PUSH(arena, &device->pin,
             str_printf(arena, "ONEAPI_DEVICE_SELECTOR=%s:%s", device->backend, which));
}

// The same card through the Level Zero adapter that the entry names.
static Device *through_adapter(Arena *arena, const Device *device, const Entry *entry) {
    bool second = str_ends(str_of(entry->prefix), STR("_v2"));
    Device *copy = copy_device(arena, device);
    copy->id = str_printf(arena, "%s:%d", entry->prefix, copy->ordinal);
    copy->kind = str_printf(arena, "%s:%s", entry->prefix, copy->name);
    facts_set((Facts){arena, copy}, "id", copy->id);
    (second ? features_add : features_remove)(arena, &copy->features, V2_FEATURE);
    VEC_PUSH(arena, &copy->pin, str_printf(arena, "UR_LOADER_USE_LEVEL_ZERO_V2=%d", second));
    return copy;
}

static void add_unless_chosen(Arena *arena, Devices *chosen, Device *device) {
    VEC_EACH (earlier, chosen)
        if (strcmp((*earlier)->id, device->id) == 0)
            return;
    VEC_PUSH(arena, chosen, device);
}

static bool apply_entry(Arena *arena, const Entry *entry, Devices listed, Devices *chosen) {
    bool found = false;
    VEC_EACH (device, &listed) {
        if (!entry_matches(entry, *device))
            continue;
        found = true;
        bool plain = strcmp(entry->prefix, entry->backend) == 0;
        add_unless_chosen(arena, chosen, plain ? *device : through_adapter(arena, *device, entry));
    }
    return found;
}

bool sycl_devices_choose(Arena *arena, const SyclRequest *request, Devices listed,
                         SyclChoice *choice, Diag *diag) {
    *choice = (SyclChoice){0};
    VEC_EACH (device, &listed)
        pin_selector(arena, *device, listed);
    Words texts = words_split(arena, str_of(request->selection), ";"), absent_architectures = {0};
    if (!texts.count || (texts.count == 1 && words_has(texts, "all"))) {
        choice->devices = listed;
        choice->backends = backend_names(arena);
        return true;
    }
    VEC_EACH (text, &texts) {
        Entry entry;
        if (!parse_entry(arena, *text, &entry, diag))
            return false;
        words_add_once(arena, &choice->backends, entry.backend);
        Words *unmatched = str_starts(str_of(entry.which), STR("arch-")) ? &absent_architectures
                                                                         : &choice->missing;
        if (!apply_entry(arena, &entry, listed, &choice->devices))
            VEC_PUSH(arena, unmatched, *text);
    }
    // A missing architecture is only a warning if some device was found: intel/llvm's CI passes the
    // same list of architectures to all of its machines.
    VEC_EACH (text, &absent_architectures) {
        if (choice->devices.count)
            diag_warning(diag, NOWHERE, "sycl_devices: %s matches no device, and is left out",
                         *text);
        else
            VEC_PUSH(arena, &choice->missing, *text);
    }
    return true;
}

static void summarize_device(Arena *arena, const Device *device, Features *host) {
    static const char *const tiles[][2] = {{"3034", "gpu-intel-pvc-1T"},
                                           {"3029", "gpu-intel-pvc-2T"}};
    Words names = features_names(arena, &device->features);
    VEC_EACH (each, &names) {
        Str name = str_of(*each);
        if (str_skip(&name, STR("target-")))
            features_add(arena, host, str_printf(arena, "any-target-is-%s", name.ptr));
    }
    if (has(device, "target-spir"))
        features_add(arena, host, "jit");
    if (device->target_only)
        return;
    features_add(arena, host, str_printf(arena, "any-device-is-%s", device->backend));
    features_add(arena, host, str_printf(arena, "any-device-is-%s", device->type));
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        if (str_is(str_of(device_property(device, "device_id")), tiles[i][0]))
            features_add(arena, host, tiles[i][1]);
}

void sycl_devices_summarize(Arena *arena, const SyclRequest *request, Devices listed,
                            Devices selected, Features *host) {
    int gpus = 0;
    VEC_EACH (device, &listed) {
        gpus += has(*device, "gpu");
        if (has(*device, "opencl") && has(*device, "cpu"))
            features_add(arena, host, "opencl-cpu-rt");
    }
    if (gpus > 1)
        features_add(arena, host, "two-or-more-gpu-devices");
    const char *amd_arch = request->amd_arch && *request->amd_arch ? request->amd_arch : NULL;
    VEC_EACH (device, &selected) {
        summarize_device(arena, *device, host);
        if (!has(*device, "target-amd"))
            continue;
        // One compilation takes one AMD architecture.
        if (!amd_arch)
            amd_arch = (*device)->target_only ? "gfx1030" : device_property(*device, "arch");
        facts_set((Facts){arena, *device}, "amd_arch", amd_arch);
    }
}
