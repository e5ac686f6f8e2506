#include "backend/backend.h"
#include "backend/inference.h"
#include "backend/level_zero/level_zero_api.h"
#include "backend/masks.h"
#include "os/library.h"

typedef struct Driver {
    Arena *arena;
    const LevelZeroApi *ze;
    ZeDriver handle;
    const char *version;
    Words extensions;
} Driver;

static const char *read_version(const Driver *driver) {
    const LevelZeroApi *ze = driver->ze;
    void *address = NULL;
    if (ze->DriverGetExtensionFunctionAddress &&
        !ze->DriverGetExtensionFunctionAddress(driver->handle, "zeIntelGetDriverVersionString",
                                               &address) &&
        address) {
        ZeResult (*get_text)(ZeDriver, char *, size_t *) = address;
        size_t size = 0;
        if (!get_text(driver->handle, NULL, &size) && size) {
            char *text = arena_alloc(driver->arena, size + 1);
            if (!get_text(driver->handle, text, &size))
                return text;
        }
    }
    ZeDriverProperties properties = {{ZE_DRIVER}};
    if (ze->DriverGetProperties(driver->handle, &properties))
        return "";
    uint32_t packed = properties.version;
    return str_printf(driver->arena, "%u.%u.%u", packed >> 24, packed >> 16 & 0xff,
                      packed & 0xffff);
}

static Words read_extensions(const Driver *driver) {
    uint32_t count = 0;
    Words names = {0};
    if (driver->ze->DriverGetExtensionProperties(driver->handle, &count, NULL))
        return names;
    ZeExtension *list = ARENA_ARRAY(driver->arena, ZeExtension, count);
    if (driver->ze->DriverGetExtensionProperties(driver->handle, &count, list))
        return names;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(driver->arena, &names,
                 str_printf(driver->arena, "%.*s", (int)sizeof(list->name), list[i].name));
    return names;
}

static void read_compute(Facts facts, const LevelZeroApi *ze, ZeDevice handle) {
    ZeComputeProperties compute = {{ZE_COMPUTE}};
    if (!ze->DeviceGetComputeProperties(handle, &compute)) {
        Sizes sizes = {0};
        for (size_t i = 0;
             i < compute.sub_group_size_count && i < COUNT_OF(compute.sub_group_sizes); i++)
            VEC_PUSH(facts.arena, &sizes, compute.sub_group_sizes[i]);
        facts_set_sub_group_sizes(facts, sizes);
        facts_set_number(facts, "max_work_group_size", compute.max_group_size);
        facts_set_number(facts, "local_mem_size", compute.local_memory);
    }
    ZeModuleProperties module = {{ZE_MODULE}};
    if (!ze->DeviceGetModuleProperties(handle, &module)) {
        facts_add_if(facts, module.flags & ZE_MODULE_FP16, "aspect-fp16");
        facts_add_if(facts, module.flags & ZE_MODULE_FP64, "aspect-fp64");
        facts_add_if(facts, module.flags & ZE_MODULE_INT64_ATOMICS, "aspect-atomic64");
    }
    ZeImageProperties image = {{ZE_IMAGE}};
    facts_add_if(facts, !ze->DeviceGetImageProperties(handle, &image) && image.max_1d, "images");
}

static void read_memory(Facts facts, const LevelZeroApi *ze, ZeDevice handle) {
    ZeAccessProperties can = {{ZE_ACCESS}};
    if (!ze->DeviceGetMemoryAccessProperties(handle, &can)) {
        facts_add_if(facts, can.device & ZE_ACCESS_READ_WRITE, "aspect-usm_device_allocations");
        facts_add_if(facts, can.host & ZE_ACCESS_READ_WRITE, "aspect-usm_host_allocations");
        facts_add_if(facts, can.shared & ZE_ACCESS_READ_WRITE, "aspect-usm_shared_allocations");
        facts_add_if(facts, can.shared_system & ZE_ACCESS_READ_WRITE,
                     "aspect-usm_system_allocations");
        facts_add_if(facts, can.host & ZE_ACCESS_CONCURRENT_ATOMIC,
                     "aspect-usm_atomic_host_allocations");
        facts_add_if(facts, can.shared & ZE_ACCESS_CONCURRENT_ATOMIC,
                     "aspect-usm_atomic_shared_allocations");
    }
    uint32_t count = 0;
    if (ze->DeviceGetMemoryProperties(handle, &count, NULL))
        return;
    ZeMemoryProperties *banks = ARENA_ARRAY(facts.arena, ZeMemoryProperties, count);
    for (uint32_t i = 0; i < count; i++)
        banks[i].header.type = ZE_MEMORY;
    if (ze->DeviceGetMemoryProperties(handle, &count, banks))
        return;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += banks[i].size;
    facts_set_number(facts, "global_mem_size", total);
}

static void read_identity(Facts facts, const ZeDeviceProperties *basic) {
    facts_set_uuid(facts, basic->uuid);
    facts_set_vendor(facts, basic->vendor_id);
    facts_set(facts, "vendor", basic->vendor_id == VENDOR_INTEL ? INTEL_VENDOR : NULL);
    facts_set_number(facts, "device_id", basic->device_id);
    facts_set_number(facts, "max_alloc_size", basic->max_alloc_size);
    facts_set_number(facts, "compute_units",
                     (uint64_t)basic->slices * basic->subslices_per_slice *
                         basic->eus_per_subslice);
    facts_add_if(facts, basic->flags & ZE_FLAG_INTEGRATED, "aspect-ext_oneapi_is_integrated_gpu");
}

static const char *read_pci(const Driver *driver, ZeDevice handle) {
    const LevelZeroApi *ze = driver->ze;
    ZePciProperties pci = {{ZE_PCI}};
    if (!ze->DevicePciGetPropertiesExt || ze->DevicePciGetPropertiesExt(handle, &pci))
        return NULL;
    return facts_pci_text(driver->arena, pci.domain, pci.bus, pci.slot, pci.function);
}

static ZeResult add_device(const Driver *driver, ZeDevice handle, IntelGpus *listed,
                           Devices *devices) {
    Arena *arena = driver->arena;
    int ordinal = (int)listed->count;
    VEC_PUSH(arena, listed, (IntelGpu){.pci = read_pci(driver, handle)});
    bool has_ip = words_has(driver->extensions, "ZE_extension_device_ip_version");
    ZeIpVersion ip = {{ZE_IP_VERSION}};
    ZeDeviceProperties basic = {{ZE_DEVICE, has_ip ? &ip : NULL}};
    ZeResult failure = driver->ze->DeviceGetProperties(handle, &basic);
    if (failure)
        return failure;
    const char *type = basic.type == ZE_TYPE_GPU   ? "gpu"
                       : basic.type == ZE_TYPE_CPU ? "cpu"
                                                   : "accelerator";
    Facts facts = facts_begin(arena, "level_zero", ordinal, type,
                              (Str){basic.name, strnlen(basic.name, sizeof(basic.name))});
    facts.device->driver = driver->version;
    VEC_EACH (extension, &driver->extensions)
        facts_add(facts, *extension);
    facts.device->pci = VEC_LAST(listed)->pci;
    read_identity(facts, &basic);
    read_compute(facts, driver->ze, handle);
    read_memory(facts, driver->ze, handle);
    if (basic.vendor_id == VENDOR_INTEL && basic.type == ZE_TYPE_GPU)
        facts_set_intel_ip(facts, ip.version, basic.device_id);
    VEC_LAST(listed)->device = facts.device;
    facts_finish(facts, devices);
    return 0;
}

static void warn(Diag *diag, ZeResult failure, const char *what) {
    if (failure)
        diag_warning(diag, NOWHERE, "%s cannot %s: error 0x%x", LEVEL_ZERO_LIBRARY, what, failure);
}

static void add_devices(Driver *driver, IntelGpus *listed, Devices *devices, Diag *diag) {
    uint32_t count = 0;
    ZeResult failure = driver->ze->DeviceGet(driver->handle, &count, NULL);
    ZeDevice *handles = ARENA_ARRAY(driver->arena, ZeDevice, count);
    if (!failure && count)
        failure = driver->ze->DeviceGet(driver->handle, &count, handles);
    warn(diag, failure, "list its devices");
    driver->version = read_version(driver);
    driver->extensions = read_extensions(driver);
    for (uint32_t i = 0; !failure && i < count; i++) {
        const char *what = str_printf(driver->arena, "describe level_zero:%zu", listed->count);
        warn(diag, add_device(driver, handles[i], listed, devices), what);
    }
}

static void probe(Arena *arena, Devices *devices, Diag *diag) {
    static const LibrarySymbol symbols[] = {
#define X(name, optional, parameters) {"ze" #name, offsetof(LevelZeroApi, name), optional},
        LEVEL_ZERO_FUNCTIONS(X)
#undef X
            {0}};
    LevelZeroApi ze;
    if (library_load(LEVEL_ZERO_LIBRARY, symbols, &ze, diag) != LOADED)
        return;
    // Only GPUs are listed, since the mask that pins a program counts only GPUs.
    ZeResult failure = ze.Init(ZE_GPUS_ONLY);
    uint32_t count = 0;
    if (!failure)
        failure = ze.DriverGet(&count, NULL);
    ZeDriver *handles = ARENA_ARRAY(arena, ZeDriver, count);
    if (!failure && count)
        failure = ze.DriverGet(&count, handles);
    if (failure != ZE_NO_DRIVER)
        warn(diag, failure, "list its drivers");
    IntelGpus listed = {0};
    for (uint32_t i = 0; !failure && i < count; i++)
        add_devices(&(Driver){arena, &ze, handles[i]}, &listed, devices, diag);
    pin_intel(arena, listed, env_of_process());
}

const Backend level_zero_backend = {
    .name = "level_zero",
    .library = LEVEL_ZERO_LIBRARY,
    .advice = "install the Level Zero loader and Intel's GPU driver (apt install libze1 "
              "libze-intel-gpu1), and join the group `render`",
    .type = "gpu",
    .probe = probe,
    .lists = CONSTANT_LIST(PinList, {INTEL_MASK, ","}),
};
