#include "backend/vulkan/vulkan_api.h"

Loaded vulkan_api_load(VulkanApi *vk, Diag *diag) {
    static const LibrarySymbol symbols[] = {
#define X(name) {"vk" #name, offsetof(VulkanApi, name)},
        VULKAN_FUNCTIONS(X)
#undef X
            {0}};
    return library_load(VULKAN_LIBRARY, symbols, vk, diag);
}

VkResult vulkan_api_start(const VulkanApi *vk, const char *layer, VkInstance *instance) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "gpulit",
                                     .apiVersion = VK_MAKE_API_VERSION(0, 1, 4, 0)};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = layer != NULL, .ppEnabledLayerNames = &layer};
    return vk->CreateInstance(&info, NULL, instance);
}

VkResult vulkan_api_devices(Arena *arena, const VulkanApi *vk, VkInstance instance,
                            PhysicalDevices *devices) {
    uint32_t count = 0;
    VkResult result = vk->EnumeratePhysicalDevices(instance, &count, NULL);
    VkPhysicalDevice *handles = ARENA_ARRAY(arena, VkPhysicalDevice, count);
    if (!result && count)
        result = vk->EnumeratePhysicalDevices(instance, &count, handles);
    *devices = (PhysicalDevices){handles, result < 0 ? 0 : count};
    return result < 0 ? result : VK_SUCCESS;
}

const char *vulkan_api_error(Arena *arena, VkResult result) {
#define NAMED(name)                                                                                \
    { VK_ERROR_##name, "VK_ERROR_" #name }
    static const struct {
        VkResult result;
        const char *name;
    } errors[] = {
        NAMED(OUT_OF_HOST_MEMORY),    NAMED(OUT_OF_DEVICE_MEMORY),  NAMED(INITIALIZATION_FAILED),
        NAMED(DEVICE_LOST),           NAMED(MEMORY_MAP_FAILED),     NAMED(LAYER_NOT_PRESENT),
        NAMED(EXTENSION_NOT_PRESENT), NAMED(FEATURE_NOT_PRESENT),   NAMED(INCOMPATIBLE_DRIVER),
        NAMED(TOO_MANY_OBJECTS),      NAMED(FORMAT_NOT_SUPPORTED),  NAMED(UNKNOWN),
        NAMED(OUT_OF_POOL_MEMORY),    NAMED(VALIDATION_FAILED_EXT), NAMED(INVALID_SHADER_NV),
    };
#undef NAMED
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].result == result)
            return errors[i].name;
    return str_printf(arena, "error %d", (int)result);
}
