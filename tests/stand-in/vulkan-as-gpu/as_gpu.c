// Preloaded, it makes a real Vulkan device pass for a GPU. ../README.md says how tests steer it.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *found) {
    const char *minor = getenv("VK_STAND_IN_MINOR");
    REAL(vkGetPhysicalDeviceProperties)(device, found);
    found->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    strcpy(found->deviceName, "Stand-in GPU");
    if (minor)
        found->apiVersion = VK_MAKE_API_VERSION(0, 1, *minor - '0', 0);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *found) {
    static const uint8_t first_cuda_card[VK_UUID_SIZE] = {0xc0, 0xda};
    REAL(vkGetPhysicalDeviceProperties2)(device, found);
    for (VkBaseOutStructure *part = found->pNext; part; part = part->pNext)
        if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES)
            memcpy(((VkPhysicalDeviceIDProperties *)part)->deviceUUID, first_cuda_card,
                   VK_UUID_SIZE);
}

// Its queues are all the device's first one.
void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                              VkQueueFamilyProperties *families) {
    REAL(vkGetPhysicalDeviceQueueFamilyProperties)(device, count, families);
    if (families)
        families->queueCount = 16;
}

VkResult vkCreateDevice(VkPhysicalDevice card, const VkDeviceCreateInfo *wanted,
                        const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkDeviceCreateInfo info = *wanted;
    VkDeviceQueueCreateInfo queues = *info.pQueueCreateInfos;
    queues.queueCount = 1;
    info.pQueueCreateInfos = &queues;
    return REAL(vkCreateDevice)(card, &info, allocator, device);
}

void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    (void)index;
    REAL(vkGetDeviceQueue)(device, family, 0, queue);
}

static bool has_faulted;

void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    has_faulted |= z == 13;
    if (z == 14)
        abort();
    REAL(vkCmdDispatch)(commands, x, y, z);
}

VkResult vkQueueWaitIdle(VkQueue queue) {
    const char *lost = getenv("VK_STAND_IN_LOST");
    VkResult result = REAL(vkQueueWaitIdle)(queue);
    return has_faulted || (lost && access(lost, F_OK) == 0) ? VK_ERROR_DEVICE_LOST : result;
}
