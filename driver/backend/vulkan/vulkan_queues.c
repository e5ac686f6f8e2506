#include "backend/vulkan/vulkan_queues.h"

VkResult vulkan_open_queues(VulkanState *vulkan) {
    const VulkanApi *vk = &vulkan->vk;
    VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline};
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = vulkan->card.family};
    VkResult result = vk->CreateCommandPool(vulkan->device, &pool, NULL, &vulkan->pool);
    for (uint32_t i = 0; !result && i < vulkan->queue_count; i++) {
        VulkanQueue *queue = &vulkan->queues[i];
        vk->GetDeviceQueue(vulkan->device, vulkan->card.family, i, &queue->handle);
        if (vulkan->queue_count > 1)
            result = vk->CreateSemaphore(vulkan->device, &semaphore, NULL, &queue->progress);
    }
    return result;
}

// Vulkan has one error for a shader's fault and for a card that is gone. While launches are under
// way it is taken for the former, and the check of the card that follows a fault finds the latter.
static Ending fault(Session *session, VkResult result) {
    return session_fault(session, !session->launches_pending,
                         vulkan_api_error(session->arena, result));
}

Ending vulkan_check(Session *session, VkResult result, const char *action) {
    if (!result)
        return ENDED_PASSED;
    if (result == VK_ERROR_DEVICE_LOST)
        return fault(session, result);
    diag_report_error(session->diag, session->runtime.loc, "cannot %s: %s", action,
                      vulkan_api_error(session->arena, result));
    return ENDED_FAILED;
}

static void add_barrier(const VulkanState *vulkan, VkPipelineStageFlags next) {
    VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vulkan->vk.CmdPipelineBarrier(vulkan->batch.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, next,
                                  0, 1, &barrier, 0, NULL, 0, NULL);
}

static VkResult submit(VulkanState *vulkan) {
    Batch batch = vulkan->batch;
    VulkanQueue *queue = &vulkan->queues[batch.queue];
    if (!batch.commands)
        return VK_SUCCESS;
    add_barrier(vulkan, VK_PIPELINE_STAGE_HOST_BIT);
    vulkan->batch = (Batch){0};
    VkSemaphore awaited[VULKAN_QUEUES];
    uint64_t numbers[VULKAN_QUEUES];
    VkPipelineStageFlags stages[VULKAN_QUEUES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < vulkan->queue_count; i++) {
        awaited[count] = vulkan->queues[i].progress;
        numbers[count] = batch.waits[i];
        stages[count] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        count += batch.waits[i] > 0;
    }
    queue->submitted++;
    queue->is_busy = true;
    VkTimelineSemaphoreSubmitInfo timeline = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, .waitSemaphoreValueCount = count,
        .pWaitSemaphoreValues = numbers, .signalSemaphoreValueCount = 1,
        .pSignalSemaphoreValues = &queue->submitted};
    VkSubmitInfo info = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO,        queue->progress ? &timeline : NULL,
        .waitSemaphoreCount = count,          .pWaitSemaphores = awaited,
        .pWaitDstStageMask = stages,          .commandBufferCount = 1,
        .pCommandBuffers = &batch.commands,   .signalSemaphoreCount = queue->progress != NULL,
        .pSignalSemaphores = &queue->progress};
    VkResult result = vulkan->vk.EndCommandBuffer(batch.commands);
    return result ? result : vulkan->vk.QueueSubmit(queue->handle, 1, &info, NULL);
}

static VkResult begin(Session *session, uint32_t queue) {
    VulkanState *vulkan = vulkan_of(session);
    if (vulkan->command_buffers_used == vulkan->command_buffers.count) {
        VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = vulkan->pool, .commandBufferCount = 1};
        VkCommandBuffer commands;
        VkResult result = vulkan->vk.AllocateCommandBuffers(vulkan->device, &info, &commands);
        if (result)
            return result;
        VEC_PUSH(session->libraries.arena, &vulkan->command_buffers, commands);
    }
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    vulkan->batch = (Batch){vulkan->command_buffers.items[vulkan->command_buffers_used++], queue};
    return vulkan->vk.BeginCommandBuffer(vulkan->batch.commands, &info);
}

// After a failure it is unknown which of the commands so far have run, so the process is spent.
Ending vulkan_record(Session *session, uint32_t queue) {
    VulkanState *vulkan = vulkan_of(session);
    VkResult result = vulkan->batch.queue == queue ? VK_SUCCESS : submit(vulkan);
    if (!result && !vulkan->batch.commands)
        result = begin(session, queue);
    if (result)
        return fault(session, result);
    add_barrier(vulkan, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    return ENDED_PASSED;
}

uint64_t vulkan_batch_number(const VulkanState *vulkan) {
    return vulkan->queues[vulkan->batch.queue].submitted + 1;
}

void vulkan_batch_await(VulkanState *vulkan, uint32_t queue, uint64_t number) {
    if (queue != vulkan->batch.queue && number > vulkan->batch.waits[queue])
        vulkan->batch.waits[queue] = number;
}

Ending vulkan_wait(Session *session) {
    VulkanState *vulkan = vulkan_of(session);
    if (session->fault)
        return fault(session, VK_ERROR_DEVICE_LOST);
    VkResult result = submit(vulkan);
    for (VulkanQueue *queue = vulkan->queues; queue < vulkan->queues + VULKAN_QUEUES; queue++) {
        if (!result && queue->is_busy)
            result = vulkan->vk.QueueWaitIdle(queue->handle);
        queue->is_busy = false;
    }
    if (!result && vulkan->command_buffers_used)
        result = vulkan->vk.ResetCommandPool(vulkan->device, vulkan->pool, 0);
    if (result)
        return fault(session, result);
    vulkan->command_buffers_used = vulkan->staging_used = 0;
    session->launches_pending = 0;
    return ENDED_PASSED;
}

Ending vulkan_wait_for_others(Session *session) {
    const VulkanState *vulkan = vulkan_of(session);
    bool has_others = vulkan->batch.queue != 0;
    for (uint32_t i = 1; i < vulkan->queue_count; i++)
        has_others |= vulkan->queues[i].is_busy;
    return has_others ? vulkan_wait(session) : ENDED_PASSED;
}
