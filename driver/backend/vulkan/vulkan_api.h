// Vulkan's functions, from the loader.
#pragma once

#define VK_NO_PROTOTYPES
#include "base/words.h"
#include "os/library.h"

#include <vulkan/vulkan_core.h>

#define VULKAN_LIBRARY "libvulkan.so.1"

// X(name without its `vk`). All are of Vulkan 1.1.
// clang-format off
#define VULKAN_FUNCTIONS(X) \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer) \
    X(BindBufferMemory) X(BindImageMemory) X(CmdBindDescriptorSets) X(CmdBindPipeline) \
    X(CmdClearColorImage) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) \
    X(CmdDispatch) X(CmdDispatchBase) X(CmdPipelineBarrier) X(CmdPushConstants) X(CreateBuffer) \
    X(CreateBufferView) X(CreateCommandPool) X(CreateComputePipelines) X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) X(CreateDevice) X(CreateImage) X(CreateImageView) \
    X(CreateInstance) X(CreatePipelineLayout) X(CreateSampler) X(CreateSemaphore) \
    X(CreateShaderModule) X(DestroyBuffer) X(DestroyBufferView) X(DestroyDescriptorPool) \
    X(DestroyDescriptorSetLayout) X(DestroyImage) X(DestroyImageView) X(DestroyInstance) \
    X(DestroyPipeline) X(DestroyPipelineLayout) X(DestroySampler) X(DestroyShaderModule) \
    X(EndCommandBuffer) X(EnumerateDeviceExtensionProperties) \
    X(EnumerateInstanceLayerProperties) X(EnumeratePhysicalDevices) X(FreeMemory) \
    X(GetBufferMemoryRequirements) X(GetDeviceProcAddr) X(GetDeviceQueue) \
    X(GetImageMemoryRequirements) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties) X(MapMemory) \
    X(QueueSubmit) X(QueueWaitIdle) X(ResetCommandPool) X(UpdateDescriptorSets)
// clang-format on

typedef struct VulkanApi {
#define X(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(X)
#undef X
} VulkanApi;

typedef VEC(VkPhysicalDevice) PhysicalDevices;

Loaded vulkan_api_load(VulkanApi *vk, Diag *diag);
// `layer` may be NULL.
VkResult vulkan_api_start(const VulkanApi *vk, const char *layer, VkInstance *instance);
VkResult vulkan_api_devices(Arena *arena, const VulkanApi *vk, VkInstance instance,
                            PhysicalDevices *devices);
// "VK_ERROR_DEVICE_LOST", or "error -9999".
const char *vulkan_api_error(Arena *arena, VkResult result);
