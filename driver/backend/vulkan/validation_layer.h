// Khronos's validation layer, as the tool of --sanitize.
#pragma once

#include "backend/sanitizer.h"
#include "backend/vulkan/vulkan_api.h"

#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

extern const Sanitizer validation_layer;

// Whether the loader has the layer, in a version that takes our settings.
bool validation_layer_is_installed(Arena *arena, const VulkanApi *vk);
// Writes to the log of this process that the layer could not be started.
void validation_layer_refuse(const char *cause);
