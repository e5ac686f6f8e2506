// Records commands in batches, and hands those to the queues. Commands on one queue run in order.
#pragma once

#include "backend/vulkan/vulkan_state.h"

VkResult vulkan_open_queues(VulkanState *vulkan);
// ENDED_PASSED for VK_SUCCESS. Otherwise it reports that gpulit cannot `action`.
Ending vulkan_check(Session *session, VkResult result, const char *action);

// Makes the batch ready for a command that runs on this queue, after all that it has had so far.
Ending vulkan_record(Session *session, uint32_t queue);
// The number that the batch will have on its queue.
uint64_t vulkan_batch_number(const VulkanState *vulkan);
// Holds the batch back until the one with this number is done on that queue.
void vulkan_batch_await(VulkanState *vulkan, uint32_t queue, uint64_t number);
// Submits the batch, and waits for all queues. Then the staging memory is free again.
Ending vulkan_wait(Session *session);
// The same, unless only the first queue has work.
Ending vulkan_wait_for_others(Session *session);
