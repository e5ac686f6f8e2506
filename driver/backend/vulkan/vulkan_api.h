// Vulkan's functions, from the loader.
#pragma once

#define VK_NO_PROTOTYPES
#include "base/words.h"
#include "os/library.h"

#include <vulkan/vulkan_core.h>

#define VULKAN_LIBRARY "libvulkan.so.1"

// X(name without its `vk`). All are of Vulkan 1.1.
#define VULKAN_FUNCTIONS(X)                                                                        \
    X(CreateInstance)                                                                              \
    X(DestroyInstance) X(GetInstanceProcAddr) X(EnumeratePhysicalDevices) X(                       \
        EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceProperties)                         \
        X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2) X(                           \
            GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)           \
            X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties) X(      \
                CreateDevice) X(GetDeviceProcAddr) X(GetDeviceQueue) X(QueueSubmit)                \
                X(QueueWaitIdle) X(CreateSemaphore) X(CreateCommandPool) X(ResetCommandPool) X(    \
                    AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer)              \
                    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(CreateBuffer) X(DestroyBuffer)  \
                        X(GetBufferMemoryRequirements) X(BindBufferMemory) X(CreateBufferView)     \
                            X(DestroyBufferView) X(CreateImage) X(DestroyImage) X(                 \
                                GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView)  \
                                X(DestroyImageView) X(CreateSampler) X(DestroySampler)             \
                                    X(CreateShaderModule) X(DestroyShaderModule) X(                \
                                        CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout)   \
                                        X(CreatePipelineLayout) X(DestroyPipelineLayout) X(        \
                                            CreateComputePipelines) X(DestroyPipeline)             \
                                            X(CreateDescriptorPool) X(DestroyDescriptorPool) X(    \
                                                AllocateDescriptorSets) X(UpdateDescriptorSets)    \
                                                X(CmdPipelineBarrier) X(CmdCopyBuffer) X(          \
                                                    CmdCopyBufferToImage) X(CmdCopyImageToBuffer)  \
                                                    X(CmdClearColorImage) X(CmdBindPipeline)       \
                                                        X(CmdBindDescriptorSets)                   \
                                                            X(CmdPushConstants) X(CmdDispatch)     \
                                                                X(CmdDispatchBase)

typedef struct VulkanApi {
#define X(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(X)
#undef X
} VulkanApi;

typedef VEC(VkPhysicalDevice) PhysicalDevices;

Loaded vulkan_api_load(VulkanApi *vk, Diag *diag);
// `extras` has the layers, the extensions and the chain that the instance is to have.
VkResult vulkan_api_start(const VulkanApi *vk, VkInstanceCreateInfo extras, VkInstance *instance);
VkResult vulkan_api_devices(Arena *arena, const VulkanApi *vk, VkInstance instance,
                            PhysicalDevices *devices);
// "VK_ERROR_DEVICE_LOST", or "error -9999".
const char *vulkan_api_error(Arena *arena, VkResult result);
