// An open Vulkan device, as the files of this folder share it.
#pragma once

#include "backend/session.h"
#include "backend/vulkan/vulkan_card.h"

// A script's further queues share these.
enum { VULKAN_QUEUES = 4 };

typedef struct VulkanQueue {
    VkQueue handle;
    VkSemaphore progress; // counts the batches that are done; only where there are several queues
    uint64_t submitted;
    bool is_busy; // since the last wait
} VulkanQueue;

// The commands that are being recorded.
typedef struct Batch {
    VkCommandBuffer commands; // NULL if there are none
    uint32_t queue;
    uint64_t waits[VULKAN_QUEUES]; // for the batch with this number on each other queue
} Batch;

// A buffer, an image, an image over a buffer or a sampler. The handles that it lacks are NULL.
struct RuntimeMemory {
    VkDeviceMemory allocation; // if it has its own
    VkBuffer buffer;
    size_t size, guard;
    VkImage image;
    VkImageView view;
    VkBufferView texels;
    ImageShape shape;
    VkFormatFeatureFlags abilities; // of the image's format
    SamplerShape sampling;
    VkSampler samplers[2]; // for images of reals, and of integers, whose border colours differ
};

typedef struct VulkanState {
    VulkanApi vk;
    VulkanCard card;
    VkInstance instance;
    VkDevice device;
    PFN_vkGetBufferDeviceAddress get_address; // or NULL

    VulkanQueue queues[VULKAN_QUEUES];
    uint32_t queue_count;
    VkCommandPool pool;
    VEC(VkCommandBuffer) command_buffers;
    size_t command_buffers_used;
    Batch batch;
    uint64_t last_write; // the number of its batch, on the first queue

    RuntimeMemory staging; // the host's memory through which all copies go
    char *staged;          // where that is mapped
    size_t staging_used;
    VkDeviceMemory slab; // small buffers lie in here
    size_t slab_used;

    struct { // since the last reset
        VEC(RuntimeMemory *) memory;
        VEC(VkDescriptorPool) pools;
    } made;
} VulkanState;

static inline VulkanState *vulkan_of(const Session *session) {
    return session->state;
}
