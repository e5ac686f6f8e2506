// Buffers, and copies between the host and the device. All copies go through the staging memory.
#pragma once

#include "backend/vulkan/vulkan_state.h"

VkResult vulkan_open_memory(Session *session);
// A zeroed one, whose handles are destroyed at the next reset.
RuntimeMemory *vulkan_new_memory(Session *session);
// Gives an image or a buffer an allocation of its own on the device.
VkResult vulkan_allocate_own(VulkanState *vulkan, VkMemoryRequirements needs,
                             RuntimeMemory *memory);
// Of a buffer's first byte past the front guard.
Ending vulkan_address(Session *session, const RuntimeMemory *buffer, uint64_t *address);
// Nothing may be using it.
void vulkan_free_memory(VulkanState *vulkan);

Ending vulkan_allocate(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory);
Ending vulkan_allocate_addressed(Runtime *runtime, size_t size, size_t guard,
                                 RuntimeMemory **memory, uint64_t *address);
Ending vulkan_write(Runtime *runtime, RuntimeMemory *memory, size_t offset, const void *from,
                    size_t size);
Ending vulkan_read(Runtime *runtime, RuntimeMemory *memory, size_t offset, void *to, size_t size);
