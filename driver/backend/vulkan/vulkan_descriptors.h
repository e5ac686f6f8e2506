// Matches a dispatch's arguments with a shader's resources.
#pragma once

#include "backend/vulkan/vulkan_state.h"

// One binding of the shader, with its descriptors. Of the three arrays, its type uses one.
typedef struct Binding {
    uint32_t set;
    VkDescriptorSetLayoutBinding layout;
    VkDescriptorBufferInfo *buffers;
    VkDescriptorImageInfo *images;
    VkBufferView *texels;
} Binding;

typedef struct Descriptors {
    VEC(Binding) bindings; // in order of set and binding
    uint32_t set_count;
    VEC(uint32_t) dynamic_offsets;
} Descriptors;

// It refuses what Vulkan leaves undefined, such as a resource in use that has no argument.
Ending vulkan_match_descriptors(Session *session, Arena *arena, const Shader *shader,
                                const Dispatch *dispatch, Descriptors *descriptors);
// Makes a set for each layout, which lasts until the next reset.
VkResult vulkan_write_descriptors(Session *session, Arena *arena, const Descriptors *descriptors,
                                  const VkDescriptorSetLayout *layouts, VkDescriptorSet *sets);
