// What a physical device says of itself, and what it is to be opened with.
#pragma once

#include "backend/vulkan/vulkan_api.h"
#include "compile/spirv/module.h"
#include "model/features.h"

typedef struct VulkanCard {
    VkPhysicalDevice handle;
    unsigned version; // 12 for 1.2; at most the newest that gpulit knows
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceIDProperties ids;
    VkPhysicalDeviceDriverProperties driver;             // zeros if it does not tell
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci;         // likewise
    VkPhysicalDeviceSubgroupSizeControlProperties sizes; // the one size, where there is no choice
    uint32_t sub_group;                                  // the usual size
    bool chooses_sub_group;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t family, queue_count; // for compute
    Features features;            // all that it has: extensions, feature bits and properties

    // For vkCreateDevice.
    Words extensions;
    const void *feature_chain;
    Features enabled; // with the versions, as VK_VERSION_1_2
} VulkanCard;

// False for a device from before Vulkan 1.1, or with no queue for compute.
bool vulkan_card_read(Arena *arena, const VulkanApi *vk, VkPhysicalDevice handle, VulkanCard *card);
bool vulkan_card_enables(const VulkanCard *card, const char *feature);
// What the module needs and the device lacks, as a reason; or NULL. See Dispatch.is_lax.
const char *vulkan_card_find_lack(Arena *arena, const VulkanCard *card, const SpirvModule *module,
                                  bool is_lax);
// Adds the names of all the feature bits and properties that a device can have.
void vulkan_card_list_features(Arena *arena, Words *names);
