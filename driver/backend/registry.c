#include "backend/registry.h"

#include "backend/cuda/cuda_api.h"
#include "backend/facts.h"
#include "backend/hip/hip_api.h"
#include "backend/level_zero/level_zero_api.h"
#include "backend/opencl/opencl_api.h"

typedef struct Backend {
    const char *name, *library;
    void (*probe)(Arena *arena, Devices *devices, Diag *diag);
    const char *advice;
} Backend;

static const Backend backends[] = {
    {"opencl", OPENCL_LIBRARY, probe_opencl,
     "install your GPU vendor's OpenCL driver, or PoCL to run on the CPU "
     "(apt install pocl-opencl-icd); `clinfo -l` should list a device"},
    {"cuda", CUDA_LIBRARY, probe_cuda,
     "install NVIDIA's driver, and in a container pass the GPU in; "
     "`nvidia-smi -L` should list a device"},
    {"level_zero", LEVEL_ZERO_LIBRARY, probe_level_zero,
     "install the Level Zero loader and Intel's GPU driver (apt install libze1 libze-intel-gpu1), "
     "and join the group `render`"},
    {"hip", HIP_LIBRARY, probe_hip,
     "install the HIP runtime of ROCm 6 or later, and join the group `render`; "
     "`rocminfo` should list a device"},
};

static const Backend *find_backend(const char *name) {
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (strcmp(backends[i].name, name) == 0)
            return &backends[i];
    return NULL;
}

void probe_backend(Arena *arena, const char *backend, Devices *devices, Diag *diag) {
    const Backend *known = find_backend(backend);
    if (known)
        known->probe(arena, devices, diag);
}

Words probe_backends(Arena *arena) {
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        VEC_PUSH(arena, &names, backends[i].name);
    return names;
}

const char *probe_library(const char *backend) {
    const Backend *known = find_backend(backend);
    return known ? known->library : backend;
}

const char *probe_advice(const char *backend) {
    const Backend *known = find_backend(backend);
    return known ? known->advice : NULL;
}
