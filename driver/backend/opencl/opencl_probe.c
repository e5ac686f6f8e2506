#include "backend/opencl/opencl_probe.h"
#include "backend/inference.h"
#include "backend/masks.h"
#include "backend/opencl/amd_address.h"
#include "backend/opencl/opencl_api.h"
#include "base/path.h"
#include "os/file.h"

#include <dlfcn.h>
#include <limits.h>

typedef struct Subject {
    Facts facts;
    const OpenClApi *cl;
    OpenClDevice device;
} Subject;

#define ANY_BIT UINT64_MAX
#define AMD_PLATFORM "AMD Accelerated Parallel Processing"
#define USM "cl_intel_unified_shared_memory"
#define INTEL_ATTRIBUTES "cl_intel_device_attribute_query"

// Queries that older Khronos headers lack.
enum { QUERY_COMMAND_BUFFER = 0x12a9, QUERY_KERNEL_CLOCK = 0x1076 };

static const struct {
    const char *extension; // that the query belongs to, or NULL
    cl_device_info query;
    uint64_t bits;
    const char *feature;
} flags[] = {
    {NULL, CL_DEVICE_COMPILER_AVAILABLE, ANY_BIT, "aspect-online_compiler"},
    {NULL, CL_DEVICE_LINKER_AVAILABLE, ANY_BIT, "aspect-online_linker"},
    {NULL, CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, "aspect-queue_profiling"},
    {NULL, CL_DEVICE_IMAGE_SUPPORT, ANY_BIT, "images"},
    {NULL, CL_DEVICE_MAX_NUM_SUB_GROUPS, ANY_BIT, "sub-groups"},
    {NULL, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, ANY_BIT, "non-uniform-work-groups"},
    {"gpu", CL_DEVICE_HOST_UNIFIED_MEMORY, ANY_BIT, "aspect-ext_oneapi_is_integrated_gpu"},
    {USM, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, 1, "aspect-usm_device_allocations"},
    {USM, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 1, "aspect-usm_host_allocations"},
    {USM, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 8, "aspect-usm_atomic_host_allocations"},
    {USM, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 1,
     "aspect-usm_shared_allocations"},
    {USM, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 8,
     "aspect-usm_atomic_shared_allocations"},
    {USM, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, 1, "aspect-usm_system_allocations"},
    {"cl_khr_command_buffer", QUERY_COMMAND_BUFFER, 4, "aspect-ext_oneapi_limited_graph"},
    {"cl_khr_kernel_clock", QUERY_KERNEL_CLOCK, 1, "aspect-ext_oneapi_clock_device"},
    {"cl_khr_kernel_clock", QUERY_KERNEL_CLOCK, 2, "aspect-ext_oneapi_clock_work_group"},
    {"cl_khr_kernel_clock", QUERY_KERNEL_CLOCK, 4, "aspect-ext_oneapi_clock_sub_group"},
};

static const struct {
    cl_device_info query;
    const char *property;
} numbers[] = {
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, "max_work_group_size"},
    {CL_DEVICE_LOCAL_MEM_SIZE, "local_mem_size"},
    {CL_DEVICE_GLOBAL_MEM_SIZE, "global_mem_size"},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, "max_alloc_size"},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "constant_mem_size"},
    {CL_DEVICE_MAX_COMPUTE_UNITS, "compute_units"},
    {CL_DEVICE_ADDRESS_BITS, "address_bits"},
};

static const struct {
    const char *platform, *feature;
} platforms[] = {
    {"Portable Computing Language", "pocl"},
    {"Oclgrind", "oclgrind"},
    {"rusticl", "rusticl"},
};

static Str ask(const Subject *subject, cl_device_info query) {
    return opencl_api_device_info(subject->facts.arena, subject->cl, subject->device.id, query);
}

static Str ask_text(const Subject *subject, cl_device_info query) {
    return str_trim(str_of(ask(subject, query).ptr));
}

// An answer of 32 or 64 bits; 0 if there is none.
static uint64_t ask_number(const Subject *subject, cl_device_info query) {
    Str answer = ask(subject, query);
    if (answer.len == sizeof(uint32_t))
        return *(const uint32_t *)answer.ptr;
    return answer.len == sizeof(uint64_t) ? *(const uint64_t *)answer.ptr : 0;
}

static Str ask_platform(const Subject *subject, cl_platform_info query) {
    return opencl_api_platform_info(subject->facts.arena, subject->cl, subject->device.platform,
                                    query);
}

static void read_extensions(const Subject *subject) {
    Facts facts = subject->facts;
    Str rest = ask_text(subject, CL_DEVICE_EXTENSIONS), name;
    while (str_next_word(&rest, &name))
        facts_add(facts, str_dup(facts.arena, name));
    Str answer = ask(subject, CL_DEVICE_OPENCL_C_FEATURES);
    const cl_name_version *optional = (const cl_name_version *)answer.ptr;
    for (size_t i = 0; i < answer.len / sizeof(*optional); i++)
        facts_add(facts,
                  str_printf(facts.arena, "%.*s", (int)sizeof(optional->name), optional[i].name));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (!flags[i].extension || facts_has(facts, flags[i].extension))
            facts_add_if(facts, ask_number(subject, flags[i].query) & flags[i].bits,
                         flags[i].feature);
}

// The vendor features go by whose runtime it is: PoCL on a Xeon is not `intel`, and Intel's CPU
// runtime on an EPYC is.
static void read_vendor(const Subject *subject) {
    Facts facts = subject->facts;
    Str platform = ask_platform(subject, CL_PLATFORM_NAME);
    facts_set(facts, "platform", platform.ptr);
    Words extensions = words_split(facts.arena, ask_platform(subject, CL_PLATFORM_EXTENSIONS), " ");
    facts_set(facts, "platform_extensions", words_join(facts.arena, extensions, ","));
    facts_set(facts, "vendor", str_dup(facts.arena, ask_text(subject, CL_DEVICE_VENDOR)));
    for (size_t i = 0; i < COUNT_OF(platforms); i++)
        facts_add_if(facts, str_is(platform, platforms[i].platform), platforms[i].feature);
    if (str_is(ask_platform(subject, CL_PLATFORM_VENDOR), INTEL_VENDOR))
        facts_set_vendor(facts, VENDOR_INTEL);
    else if (str_has(platform, STR("NVIDIA CUDA")))
        facts_set_vendor(facts, VENDOR_NVIDIA);
    else if (str_has(platform, STR(AMD_PLATFORM)))
        facts_set_vendor(facts, VENDOR_AMD);
}

static void read_identity(const Subject *subject) {
    Facts facts = subject->facts;
    facts.device->driver = str_dup(facts.arena, ask_text(subject, CL_DRIVER_VERSION));
    Str uuid = facts_has(facts, "cl_khr_device_uuid") ? ask(subject, CL_DEVICE_UUID_KHR) : (Str){0};
    if (uuid.len == CL_UUID_SIZE_KHR)
        facts_set_uuid(facts, (const unsigned char *)uuid.ptr);
}

// `position` counts the devices of its library.
static const char *read_pci(const Subject *subject, int position) {
    Arena *arena = subject->facts.arena;
    bool is_standard = str_has(ask_text(subject, CL_DEVICE_EXTENSIONS), STR("cl_khr_pci_bus_info"));
    Str answer = is_standard ? ask(subject, CL_DEVICE_PCI_BUS_INFO_KHR) : (Str){0};
    const cl_device_pci_bus_info_khr *pci = (const cl_device_pci_bus_info_khr *)answer.ptr;
    if (answer.len == sizeof(*pci))
        return facts_pci_text(arena, pci->pci_domain, pci->pci_bus, pci->pci_device,
                              pci->pci_function);
    if (!str_has(ask_platform(subject, CL_PLATFORM_NAME), STR(AMD_PLATFORM)))
        return NULL;
    return amd_address(arena, ask(subject, CL_DEVICE_TOPOLOGY_AMD),
                       pin_mask_entry(arena, getenv(AMD_OPENCL_MASK), position));
}

static void read_architecture(const Subject *subject) {
    Facts facts = subject->facts;
    Str gfx, options;
    str_cut(str_of(facts.device->name), ':', &gfx, &options);
    if (facts_has(facts, INTEL_ATTRIBUTES)) {
        uint64_t id = ask_number(subject, CL_DEVICE_ID_INTEL);
        facts_set_intel_ip(facts, ask_number(subject, CL_DEVICE_IP_VERSION_INTEL), id);
        facts_set_number(facts, "device_id", id);
    } else if (facts_has(facts, "cl_nv_device_attribute_query")) {
        int major = (int)ask_number(subject, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
        int minor = (int)ask_number(subject, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
        facts_set_architecture(facts, str_printf(facts.arena, "nvidia_gpu_sm_%d%d", major, minor));
    } else if (facts_has(facts, "amd") && str_starts(gfx, STR("gfx"))) {
        facts_set_architecture(facts, str_printf(facts.arena, "amd_gpu_%.*s", STR_ARG(gfx)));
    }
}

// NVIDIA has warps, but its OpenCL C has no sub-groups, so it gets no size.
static void read_sub_group_sizes(const Subject *subject) {
    Facts facts = subject->facts;
    Sizes sizes = {0};
    if (facts_has(facts, "cl_intel_required_subgroup_size")) {
        Str answer = ask(subject, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
        for (size_t i = 0; i < answer.len / sizeof(size_t); i++)
            VEC_PUSH(facts.arena, &sizes, ((const size_t *)answer.ptr)[i]);
    } else if (facts_has(facts, "amd") && facts_has(facts, "cl_khr_subgroups")) {
        VEC_PUSH(facts.arena, &sizes, ask_number(subject, CL_DEVICE_WAVEFRONT_WIDTH_AMD));
    }
    facts_set_sub_group_sizes(facts, sizes);
}

// The file of the vendor's library, or NULL. Every ICD object starts with a pointer to a table of
// its library's functions, of which the second is clGetPlatformInfo.
static const char *find_icd(const Subject *subject) {
    if (!str_has(ask_platform(subject, CL_PLATFORM_EXTENSIONS), STR("cl_khr_icd")))
        return NULL;
    void *const *functions = *(void *const *const *)subject->device.platform;
    Dl_info info;
    void *library =
        dladdr(functions[1], &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    bool loadable = dlsym(library, "clGetExtensionFunctionAddress");
    dlclose(library);
    return loadable ? str_dup(subject->facts.arena, str_of(info.dli_fname)) : NULL;
}

static const char *type_name(uint64_t type) {
    // Oclgrind claims to be all three.
    return type & CL_DEVICE_TYPE_CPU ? "cpu" : type & CL_DEVICE_TYPE_GPU ? "gpu" : "accelerator";
}

static void read_device(const Subject *subject) {
    Facts facts = subject->facts;
    read_vendor(subject);
    read_extensions(subject);
    read_identity(subject);
    read_architecture(subject);
    read_sub_group_sizes(subject);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        facts_set_number(facts, numbers[i].property, ask_number(subject, numbers[i].query));
    facts_add_if(facts, str_has(ask_text(subject, CL_DEVICE_IL_VERSION), STR("SPIR-V")), "spirv");
    facts_set(facts, "opencl_version",
              facts_version_in(facts.arena, ask_text(subject, CL_DEVICE_VERSION)));
    facts_set(facts, "opencl_c_version",
              facts_version_in(facts.arena, ask_text(subject, CL_DEVICE_OPENCL_C_VERSION)));
}

// One library can have several platforms, under one mask.
static int position_in_library(Words icds, OpenClDevices found, size_t ordinal) {
    int position = 0;
    for (size_t i = 0; i < ordinal; i++)
        position += found.items[i].platform == found.items[ordinal].platform ||
                    (icds.items[i] && str_is(str_of(icds.items[ordinal]), icds.items[i]));
    return position;
}

// The loader silently skips a driver that does not load.
static void warn_of_broken_drivers(Arena *arena, Diag *diag) {
    Words files = opencl_api_vendor_files(arena);
    VEC_EACH (file, &files) {
        Str text, library;
        if (strcmp(path_suffix(*file), ".icd") == 0 &&
            file_read(arena, *file, PATH_MAX, &text, NULL) && str_next_line(&text, &library) &&
            library.len)
            library_load(str_dup(arena, library), &(LibrarySymbol){0}, NULL, diag);
    }
}

// PoCL's CPU devices are named after the driver that makes them.
static void pin_pocl(Arena *arena, Device *device) {
    static const char *const drivers[] = {"basic", "pthread", "cpu-minimal", "cpu-tbb", "cpu"};
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        Str name = str_of(device->name);
        if (str_skip(&name, str_of(drivers[i])) && str_starts(name, STR("-"))) {
            pin_set(arena, device, POCL_LIST, drivers[i]);
            return;
        }
    }
}

// `icd` is the file of the platform's library, or NULL.
static void pin_opencl(Arena *arena, Device *device, const char *icd, int position, Env inherited) {
    const Features *features = &device->features;
    // ocl-icd takes a library in the first variable. Khronos's loader finds no folder there, and
    // takes the second.
    if (icd) {
        pin_set(arena, device, "OCL_ICD_VENDORS", icd);
        pin_set(arena, device, "OCL_ICD_FILENAMES", icd);
    }
    if (features_has(features, STR("pocl")) && env_get(inherited, POCL_LIST))
        pin_pocl(arena, device);
    else if (features_has(features, STR("nvidia")))
        pin_nvidia(arena, device, position, inherited);
    else if (features_has(features, STR("amd")))
        pin_set(arena, device, AMD_OPENCL_MASK,
                pin_mask_entry(arena, env_get(inherited, AMD_OPENCL_MASK), position));
}

// NULL after a warning if it is not available.
static Device *add_device(Subject subject, int ordinal, const char *pci, Devices *devices,
                          Diag *diag) {
    Str name = ask_text(&subject, CL_DEVICE_NAME);
    if (!name.len || !ask_number(&subject, CL_DEVICE_AVAILABLE)) {
        diag_warning(diag, NOWHERE, "%s: opencl:%d of the platform '%.*s' is not available",
                     OPENCL_LIBRARY, ordinal, STR_ARG(ask_platform(&subject, CL_PLATFORM_NAME)));
        return NULL;
    }
    const char *type = type_name(ask_number(&subject, CL_DEVICE_TYPE));
    subject.facts = facts_begin(subject.facts.arena, "opencl", ordinal, type, name);
    subject.facts.device->pci = pci;
    read_device(&subject);
    facts_finish(subject.facts, devices);
    return subject.facts.device;
}

static bool is_intel_gpu(const Subject *subject) {
    return str_is(ask_platform(subject, CL_PLATFORM_VENDOR), INTEL_VENDOR) &&
           ask_number(subject, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
}

// Intel's drivers for older and newer GPUs can be installed side by side, and each counts its own.
static IntelGpus *gpus_of_library(Arena *arena, Map *libraries, const char *icd) {
    if (!map_get(libraries, str_of(icd)))
        map_put(arena, libraries, str_of(icd), ARENA_NEW(arena, IntelGpus));
    return map_get(libraries, str_of(icd));
}

void opencl_probe(Arena *arena, Devices *devices, Diag *diag) {
    OpenClApi cl;
    if (opencl_api_load(&cl, diag) != LOADED)
        return;
    OpenClDevices found = opencl_api_devices(arena, &cl, diag);
    warn_of_broken_drivers(arena, diag);
    Words icds = {0};
    Map intel = {0};
    for (size_t i = 0; i < found.count; i++) {
        Subject subject = {{arena}, &cl, found.items[i]};
        VEC_PUSH(arena, &icds, find_icd(&subject));
        int position = position_in_library(icds, found, i);
        const char *pci = read_pci(&subject, position);
        Device *device = add_device(subject, (int)i, pci, devices, diag);
        if (device)
            pin_opencl(arena, device, icds.items[i], position, env_of_process());
        if (!is_intel_gpu(&subject))
            continue;
        IntelGpus *gpus = gpus_of_library(arena, &intel, icds.items[i]);
        VEC_PUSH(arena, gpus, (IntelGpu){device, pci});
    }
    VEC_EACH (library, &intel.entries)
        pin_intel(arena, *(IntelGpus *)library->value, env_of_process());
}
