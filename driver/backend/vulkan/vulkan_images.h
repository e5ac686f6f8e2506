// Images, images over buffers, and samplers. An image stays in the general layout.
#pragma once

#include "backend/vulkan/vulkan_state.h"

Ending vulkan_make_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory **memory);
Ending vulkan_make_buffer_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory *buffer,
                                RuntimeMemory **memory);
Ending vulkan_make_sampler(Runtime *runtime, const SamplerShape *shape, RuntimeMemory **memory);
// Whether it has the format that the shader declares, or else the same kind of numbers.
bool vulkan_image_suits(const RuntimeMemory *image, const Resource *resource);
// The sampler's handle for reading this image, which may be NULL.
Ending vulkan_sampler_for(Session *session, RuntimeMemory *sampler, const RuntimeMemory *image,
                          VkSampler *handle);
