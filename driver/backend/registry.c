#include "backend/registry.h"

#include <string.h>

extern const Backend opencl_backend, cuda_backend, level_zero_backend, hip_backend, vulkan_backend;

static const Backend *const backends[] = {&opencl_backend, &cuda_backend, &level_zero_backend,
                                          &hip_backend, &vulkan_backend};

const Backend *backend_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (strcmp(backends[i]->name, name) == 0)
            return backends[i];
    return NULL;
}

Words backend_names(Arena *arena) {
    Words names = {0};
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        VEC_PUSH(arena, &names, backends[i]->name);
    return names;
}

const Sanitizer *backend_sanitizer(const char *name) {
    const Backend *backend = backend_find(name);
    return backend ? backend->sanitizer : NULL;
}
