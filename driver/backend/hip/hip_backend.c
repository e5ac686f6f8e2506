#include "backend/backend.h"
#include "backend/hip/hip_api.h"
#include "backend/inference.h"
#include "backend/masks.h"
#include "os/library.h"

#define HIP_MASK "HIP_VISIBLE_DEVICES"
#define ROCR_MASK "ROCR_VISIBLE_DEVICES"

// HIP obeys CUDA's variable when its own is empty.
static const char *own_mask(Env inherited) {
    const char *mask = env_get(inherited, HIP_MASK);
    return mask && *mask ? mask : env_get(inherited, NVIDIA_MASK);
}

// `serial` is ROCr's name for the card without its `GPU-`, or NULL. ROCr rejects a serial that
// several partitions share, and an inherited mask may hide those partitions from us.
static void pin_hip(Arena *arena, Device *device, const char *serial, Env inherited) {
    const char *own = own_mask(inherited), *outer = env_get(inherited, ROCR_MASK);
    const char *entry = pin_mask_entry(arena, own, device->ordinal);
    int64_t index;
    if (str_has(str_of(own), STR("GPU-")) || !str_to_int(str_of(entry), &index)) {
        pin_set(arena, device, HIP_MASK, entry);
        return;
    }
    bool is_unique = serial && !str_of(own).len && !outer;
    pin_set(arena, device, ROCR_MASK,
            is_unique ? str_printf(arena, "GPU-%s", serial)
                      : pin_mask_entry(arena, outer, (int)index));
    pin_set(arena, device, HIP_MASK, "0");
}

// HIP's mask numbers only the devices that ROCr's mask shows.
static void pin_together(Arena *arena, Env *pins, size_t count) {
    Words positions = {0};
    while (positions.count < count)
        VEC_PUSH(arena, &positions, str_printf(arena, "%zu", positions.count));
    if (env_get(*pins, ROCR_MASK))
        env_set(arena, pins, HIP_MASK, words_join(arena, positions, ","));
}

// `folder` ends with a slash, or is empty to leave the search to the loader.
static Loaded load_from(Arena *arena, const char *folder, HipApi *hip, Diag *diag) {
    static const LibrarySymbol symbols[] = {
#define X(name, optional, result, parameters) {"hip" #name, offsetof(HipApi, name), optional},
        HIP_FUNCTIONS(X)
#undef X
            {0}};
    // Version 5 is loaded only to report that it is too old, if it has a card.
    static const char *const files[] = {HIP_LIBRARY ".7", HIP_LIBRARY ".6", HIP_LIBRARY,
                                        HIP_LIBRARY ".5"};
    Loaded loaded = LOAD_ABSENT;
    for (size_t i = 0; loaded == LOAD_ABSENT && i < COUNT_OF(files); i++)
        loaded = library_load(str_printf(arena, "%s%s", folder, files[i]), symbols, hip, diag);
    return loaded;
}

static Loaded load(Arena *arena, HipApi *hip, Diag *diag) {
    const char *named = getenv("ROCM_PATH");
    Loaded loaded = named && *named
                        ? load_from(arena, str_printf(arena, "%s/lib/", named), hip, diag)
                        : LOAD_ABSENT;
    if (loaded == LOAD_ABSENT)
        loaded = load_from(arena, "", hip, diag);
    return loaded == LOAD_ABSENT ? load_from(arena, "/opt/rocm/lib/", hip, diag) : loaded;
}

// AMD's OpenCL does not report HIP's UUID, so the two APIs' devices are matched by PCI address. The
// partitions of a card differ in the address's function number, which HIP's properties lack.
static const char *read_pci(Arena *arena, const HipApi *hip, int ordinal) {
    char address[32] = "";
    return hip->DeviceGetPCIBusId(address, sizeof(address) - 1, ordinal)
               ? NULL
               : str_dup(arena, str_of(address));
}

static bool has_attribute(const HipApi *hip, int ordinal, int attribute) {
    int value = 0;
    return !hip->DeviceGetAttribute(&value, attribute, ordinal) && value;
}

static void read_features(Facts facts, const HipProperties *card) {
    unsigned atomics = HIP_GLOBAL_INT64_ATOMICS | HIP_SHARED_INT64_ATOMICS;
    facts_add_if(facts, card->abilities & HIP_DOUBLES, "aspect-fp64");
    facts_add_if(facts, (card->abilities & atomics) == atomics, "aspect-atomic64");
    facts_add_if(facts, card->managed_memory, "aspect-usm_shared_allocations");
    facts_add_if(facts, card->pageable_access, "aspect-usm_system_allocations");
    facts_add_if(facts, card->major >= 6, "aspect-usm_atomic_host_allocations");
    facts_add_if(facts, card->major >= 6 && card->concurrent_managed_access,
                 "aspect-usm_atomic_shared_allocations");
    facts_add_if(facts, card->cooperative_launch, "cooperative-launch");
    facts_add_if(facts, card->cluster_launch, "cluster-group");
}

static void read_properties(Facts facts, const HipProperties *card) {
    facts_set_vendor(facts, VENDOR_AMD);
    facts_set(facts, "vendor", "Advanced Micro Devices, Inc.");
    facts_set_number(facts, "max_work_group_size", card->max_threads);
    facts_set_number(facts, "local_mem_size", card->shared_memory);
    facts_set_number(facts, "global_mem_size", card->global_memory);
    facts_set_number(facts, "max_alloc_size", card->global_memory);
    facts_set_number(facts, "constant_mem_size", card->constant_memory);
    facts_set_number(facts, "compute_units", card->multiprocessors);
    uint64_t warp = card->warp_size;
    facts_set_sub_group_sizes(facts, (Sizes){&warp, 1, 0});
    Str arch, options;
    str_cut((Str){card->arch_name, strnlen(card->arch_name, sizeof(card->arch_name))}, ':', &arch,
            &options);
    if (arch.len)
        facts_set_architecture(facts, str_printf(facts.arena, "amd_gpu_%.*s", STR_ARG(arch)));
}

// HIP's UUID is ROCr's 16 hexadecimal digits. Some cards have none, and the partitions of one card
// may share theirs.
static const char *own_serial(Arena *arena, const HipProperties *cards, int count, int ordinal) {
    const char *serial = str_printf(arena, "%.16s", (const char *)cards[ordinal].uuid);
    for (int other = 0; other < count; other++)
        if (other != ordinal && memcmp(cards[other].uuid, cards[ordinal].uuid, 16) == 0)
            return NULL;
    return strspn(serial, "0123456789abcdef") == 16 && strspn(serial, "0") < 16 ? serial : NULL;
}

static void add_device(Arena *arena, const HipApi *hip, const HipProperties *card, int ordinal,
                       const char *serial, Devices *devices) {
    Facts facts = facts_begin(arena, "hip", ordinal, "gpu",
                              (Str){card->name, strnlen(card->name, sizeof(card->name))});
    int version = 0;
    if (!hip->RuntimeGetVersion(&version))
        facts.device->driver = str_printf(arena, "%d.%d.%d", version / 10000000,
                                          version / 100000 % 100, version % 100000);
    if (serial)
        facts_set_uuid(facts, card->uuid);
    facts.device->pci = read_pci(arena, hip, ordinal);
    read_properties(facts, card);
    read_features(facts, card);
    facts_add_if(facts, has_attribute(hip, ordinal, HIP_ATTRIBUTE_IMAGES), "images");
    facts_add_if(facts, has_attribute(hip, ordinal, HIP_ATTRIBUTE_VIRTUAL_MEMORY),
                 "aspect-ext_oneapi_virtual_mem");
    pin_hip(arena, facts.device, serial, env_of_process());
    facts_finish(facts, devices);
}

static void probe(Arena *arena, Devices *devices, Diag *diag) {
    HipApi hip;
    if (load(arena, &hip, diag) != LOADED)
        return;
    int count = 0;
    HipResult failure = hip.GetDeviceCount(&count);
    if (failure && failure != HIP_NO_DEVICE)
        diag_warning(diag, NOWHERE, "%s cannot list its devices: %s", HIP_LIBRARY,
                     hip.GetErrorName(failure));
    if (failure || count <= 0)
        return;
    if (!hip.GetDevicePropertiesR0600) {
        diag_warning(diag, NOWHERE, "%s is older than HIP 6, so its devices are left out",
                     HIP_LIBRARY);
        return;
    }
    HipProperties *cards = ARENA_ARRAY(arena, HipProperties, count);
    HipResult *failures = ARENA_ARRAY(arena, HipResult, count);
    for (int i = 0; i < count; i++)
        failures[i] = hip.GetDevicePropertiesR0600(&cards[i], i);
    for (int i = 0; i < count; i++) {
        if (failures[i])
            diag_warning(diag, NOWHERE, "%s cannot describe hip:%d: %s", HIP_LIBRARY, i,
                         hip.GetErrorName(failures[i]));
        else
            add_device(arena, &hip, &cards[i], i, own_serial(arena, cards, count, i), devices);
    }
}

const Backend hip_backend = {
    .name = "hip",
    .library = HIP_LIBRARY,
    .advice = "install the HIP runtime of ROCm 6 or later, and join the group `render`; "
              "`rocminfo` should list a device",
    .type = "gpu",
    .vendor = "amd",
    .probe = probe,
    .lists = CONSTANT_LIST(PinList, {HIP_MASK, ","}, {ROCR_MASK, ","}),
    .pin_together = pin_together,
};
