#include "backend/cuda/cuda_probe.h"
#include "backend/cuda/cuda_api.h"
#include "backend/inference.h"
#include "backend/masks.h"
#include "os/file.h"

#include <ctype.h>
#include <dlfcn.h>

typedef struct Attribute {
    int number;
    const char *name;
} Attribute;

static const Attribute flags[] = {
    {CUDA_CLUSTER_LAUNCH, "cluster-group"},
    {CUDA_COOPERATIVE_LAUNCH, "cooperative-launch"},
    {CUDA_TENSOR_MAP_ACCESS_SUPPORTED, "tensor-maps"},
    {CUDA_UNIFIED_ADDRESSING, "aspect-usm_host_allocations"},
    {CUDA_MANAGED_MEMORY, "aspect-usm_shared_allocations"},
    {CUDA_PAGEABLE_MEMORY_ACCESS, "aspect-usm_system_allocations"},
    // No card below compute capability 6, which SYCL also asks for, has concurrent access.
    {CUDA_CONCURRENT_MANAGED_ACCESS, "aspect-usm_atomic_shared_allocations"},
    {CUDA_IPC_EVENT_SUPPORTED, "aspect-ext_oneapi_ipc_memory"},
};

static const Attribute numbers[] = {
    {CUDA_MAX_THREADS_PER_BLOCK, "max_work_group_size"},
    {CUDA_MAX_SHARED_MEMORY_PER_BLOCK, "local_mem_size"},
    {CUDA_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, "local_mem_size_optin"},
    {CUDA_TOTAL_CONSTANT_MEMORY, "constant_mem_size"},
    {CUDA_MULTIPROCESSOR_COUNT, "compute_units"},
};

// A driver rejects attributes that are newer than itself. Those read as 0.
static int attribute(const CudaApi *cu, CudaDevice card, int number) {
    int value = 0;
    return cu->DeviceGetAttribute(&value, number, card) ? 0 : value;
}

// The API gives only the CUDA version. The driver's version is at the end of its library's name, as
// in libcuda.so.580.95.05, and the kernel module has it too.
static const char *driver_version(Arena *arena, const CudaApi *cu) {
    Dl_info library;
    Str text = {0};
    if (dladdr((void *)cu->Init, &library))
        text = str_of(file_real_path(arena, library.dli_fname));
    const char *version =
        facts_version_in(arena, str_from(text, str_find(text, STR("libcuda.so."))));
    if (version && strchr(version, '.') && !str_starts(str_of(version), STR("1.")))
        return version;
    if (file_read(arena, "/sys/module/nvidia/version", 4096, &text, NULL))
        return str_dup(arena, str_trim(text));
    return "";
}

static void read_pci(Facts facts, const CudaApi *cu, CudaDevice card) {
    char address[32] = "";
    if (cu->DeviceGetPCIBusId(address, sizeof(address) - 1, card))
        return;
    for (char *letter = address; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    facts.device->pci = str_dup(facts.arena, str_of(address));
}

static void read_attributes(Facts facts, const CudaApi *cu, CudaDevice card) {
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        facts_add_if(facts, attribute(cu, card, flags[i].number), flags[i].name);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        facts_set_number(facts, numbers[i].name, attribute(cu, card, numbers[i].number));
    uint64_t warp = attribute(cu, card, CUDA_WARP_SIZE);
    facts_set_sub_group_sizes(facts, (Sizes){&warp, 1, 0});
    facts_set_architecture(facts, str_printf(facts.arena, "nvidia_gpu_sm_%d%d",
                                             attribute(cu, card, CUDA_COMPUTE_CAPABILITY_MAJOR),
                                             attribute(cu, card, CUDA_COMPUTE_CAPABILITY_MINOR)));
    size_t memory = 0;
    if (!cu->DeviceTotalMem(&memory, card)) {
        facts_set_number(facts, "global_mem_size", memory);
        facts_set_number(facts, "max_alloc_size", memory);
    }
    int version = 0;
    if (!cu->DriverGetVersion(&version))
        facts_set(facts, "cuda_version",
                  str_printf(facts.arena, "%d.%d", version / 1000, version % 1000 / 10));
}

static CudaResult add_device(Arena *arena, const CudaApi *cu, int ordinal, Devices *devices) {
    CudaDevice card;
    char name[256] = "";
    CudaResult failure = cu->DeviceGet(&card, ordinal);
    if (!failure)
        failure = cu->DeviceGetName(name, sizeof(name) - 1, card);
    if (failure)
        return failure;
    Facts facts = facts_begin(arena, "cuda", ordinal, "gpu", str_of(name));
    facts.device->driver = driver_version(arena, cu);
    facts.device->uuid = cuda_api_uuid(arena, cu, card);
    facts_set_vendor(facts, VENDOR_NVIDIA);
    facts_set(facts, "vendor", "NVIDIA Corporation");
    int mode = attribute(cu, card, CUDA_COMPUTE_MODE);
    facts.device->takes_many_contexts = mode == CUDA_COMPUTEMODE_DEFAULT;
    facts.device->takes_one_process = mode == CUDA_COMPUTEMODE_EXCLUSIVE_PROCESS;
    read_pci(facts, cu, card);
    read_attributes(facts, cu, card);
    pin_nvidia(arena, facts.device, ordinal, env_of_process());
    facts_finish(facts, devices);
    return 0;
}

void cuda_probe(Arena *arena, Devices *devices, Diag *diag) {
    CudaApi cu;
    if (cuda_api_load(&cu, diag) != LOADED)
        return;
    int count = 0;
    CudaResult failure = cu.Init(0);
    if (!failure)
        failure = cu.DeviceGetCount(&count);
    // The toolkit's stub is there to link against, on machines that have no driver.
    if (failure && failure != CUDA_FAILURE_NO_DEVICE && failure != CUDA_FAILURE_STUB_LIBRARY)
        diag_warning(diag, NOWHERE, "%s cannot list its devices: %s", CUDA_LIBRARY,
                     cuda_api_error(arena, &cu, failure));
    for (int ordinal = 0; ordinal < count; ordinal++) {
        failure = add_device(arena, &cu, ordinal, devices);
        if (failure)
            diag_warning(diag, NOWHERE, "%s cannot describe cuda:%d: %s", CUDA_LIBRARY, ordinal,
                         cuda_api_error(arena, &cu, failure));
    }
}
