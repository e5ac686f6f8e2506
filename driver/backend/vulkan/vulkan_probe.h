// Lists Vulkan's devices, and finds one of them again.
#pragma once

#include "backend/vulkan/vulkan_card.h"
#include "base/env.h"
#include "model/device.h"

// Mesa's layer for choosing a device reads it.
#define MESA_CHOICE "DRI_PRIME"

void vulkan_probe(Arena *arena, Devices *devices, Diag *diag);
void vulkan_pin_together(Arena *arena, Env *pins, size_t count);
// A test's own environment may show other devices than the probe saw.
bool vulkan_find_card(Arena *arena, const VulkanApi *vk, VkInstance instance, const Device *device,
                      VulkanCard *card);
