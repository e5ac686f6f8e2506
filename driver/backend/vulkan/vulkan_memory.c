#include "backend/vulkan/vulkan_memory.h"

#include "backend/images.h"
#include "backend/vulkan/vulkan_queues.h"
#include "base/rounding.h"

// An allocation takes a GPU's driver far longer than a small test's launch does.
enum { STAGING_BYTES = 8 << 20, SLAB_BYTES = 8 << 20, LARGEST_PIXEL = 16 };

static const VkBufferUsageFlags COPYING =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

// The first of the allowed types that has all that is `liked`, or else all that is `needed`.
static uint32_t choose_type(const VulkanState *vulkan, uint32_t allowed,
                            VkMemoryPropertyFlags needed, VkMemoryPropertyFlags liked) {
    const VkPhysicalDeviceMemoryProperties *memory = &vulkan->card.memory;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
        if ((allowed >> i & 1) && !(~memory->memoryTypes[i].propertyFlags & (needed | liked)))
            return i;
    return liked ? choose_type(vulkan, allowed, needed, 0) : 0;
}

static uint32_t device_type(const VulkanState *vulkan, uint32_t allowed) {
    return choose_type(vulkan, allowed, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

static VkResult allocate(const VulkanState *vulkan, VkDeviceSize size, uint32_t type,
                         VkDeviceMemory *allocation) {
    const VkPhysicalDeviceMemoryProperties *memory = &vulkan->card.memory;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 vulkan->get_address ? &flags : NULL, size, type};
    if (size > memory->memoryHeaps[memory->memoryTypes[type].heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return vulkan->vk.AllocateMemory(vulkan->device, &info, NULL, allocation);
}

VkResult vulkan_allocate_own(VulkanState *vulkan, VkMemoryRequirements needs,
                             RuntimeMemory *memory) {
    return allocate(vulkan, needs.size, device_type(vulkan, needs.memoryTypeBits),
                    &memory->allocation);
}

static VkResult make_buffer(const VulkanState *vulkan, size_t size, VkBufferUsageFlags usage,
                            RuntimeMemory *memory, VkMemoryRequirements *needs) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size ? size : 1,
                               .usage = usage};
    VkResult result = vulkan->vk.CreateBuffer(vulkan->device, &info, NULL, &memory->buffer);
    if (!result)
        vulkan->vk.GetBufferMemoryRequirements(vulkan->device, memory->buffer, needs);
    return result;
}

VkResult vulkan_open_memory(Session *session) {
    VulkanState *vulkan = vulkan_of(session);
    RuntimeMemory *staging = &vulkan->staging;
    VkMemoryRequirements needs;
    VkResult result = make_buffer(vulkan, STAGING_BYTES, COPYING, staging, &needs);
    if (result)
        return result;
    uint32_t type =
        choose_type(vulkan, needs.memoryTypeBits,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                    VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    result = allocate(vulkan, needs.size, type, &staging->allocation);
    if (!result)
        result =
            vulkan->vk.BindBufferMemory(vulkan->device, staging->buffer, staging->allocation, 0);
    if (!result)
        result = vulkan->vk.MapMemory(vulkan->device, staging->allocation, 0, VK_WHOLE_SIZE, 0,
                                      (void **)&vulkan->staged);
    return result;
}

RuntimeMemory *vulkan_new_memory(Session *session) {
    RuntimeMemory *memory = ARENA_NEW(session->arena, RuntimeMemory);
    VEC_PUSH(session->arena, &vulkan_of(session)->made.memory, memory);
    return memory;
}

// All of a script's buffers have the same usage, and so can have the same type of memory. To a
// sanitizer, an address just past one buffer must not be that of the next.
static VkResult place_buffer(Session *session, VkMemoryRequirements needs, RuntimeMemory *memory) {
    VulkanState *vulkan = vulkan_of(session);
    size_t start = divide_up(vulkan->slab_used, needs.alignment) * needs.alignment;
    VkResult result = VK_SUCCESS;
    if (start + needs.size > SLAB_BYTES || session->task->sanitize) {
        result = vulkan_allocate_own(vulkan, needs, memory);
        start = 0;
    } else {
        if (!vulkan->slab)
            result = allocate(vulkan, SLAB_BYTES, device_type(vulkan, needs.memoryTypeBits),
                              &vulkan->slab);
        vulkan->slab_used = start + needs.size;
    }
    return result
               ? result
               : vulkan->vk.BindBufferMemory(vulkan->device, memory->buffer,
                                             memory->allocation ? memory->allocation : vulkan->slab,
                                             start);
}

Ending vulkan_allocate(Runtime *runtime, size_t size, size_t guard, RuntimeMemory **memory) {
    Session *session = session_of(runtime);
    VulkanState *vulkan = vulkan_of(session);
    VkBufferUsageFlags usage =
        COPYING | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
        VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
        (vulkan->get_address ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
    VkMemoryRequirements needs;
    *memory = vulkan_new_memory(session);
    (*memory)->size = size;
    (*memory)->guard = guard;
    VkResult result = make_buffer(vulkan, size + 2 * guard, usage, *memory, &needs);
    result = result ? result : place_buffer(session, needs, *memory);
    return vulkan_check(session, result,
                        result ? str_printf(session->arena, "allocate %zu bytes", size) : "");
}

Ending vulkan_address(Session *session, const RuntimeMemory *buffer, uint64_t *address) {
    const VulkanState *vulkan = vulkan_of(session);
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer->buffer};
    if (!vulkan->get_address)
        return session_lacks(session,
                             "a pointer needs bufferDeviceAddress, which the device lacks");
    *address = vulkan->get_address(vulkan->device, &info) + buffer->guard;
    return ENDED_PASSED;
}

Ending vulkan_allocate_addressed(Runtime *runtime, size_t size, size_t guard,
                                 RuntimeMemory **memory, uint64_t *address) {
    Ending ending = vulkan_allocate(runtime, size, guard, memory);
    return ending == ENDED_PASSED ? vulkan_address(session_of(runtime), *memory, address) : ending;
}

// Views come after what they show, so the last made goes first.
void vulkan_free_memory(VulkanState *vulkan) {
    const VulkanApi *vk = &vulkan->vk;
    while (vulkan->made.memory.count) {
        const RuntimeMemory *memory = vulkan->made.memory.items[--vulkan->made.memory.count];
        for (size_t i = 0; i < COUNT_OF(memory->samplers); i++)
            vk->DestroySampler(vulkan->device, memory->samplers[i], NULL);
        vk->DestroyBufferView(vulkan->device, memory->texels, NULL);
        vk->DestroyImageView(vulkan->device, memory->view, NULL);
        vk->DestroyImage(vulkan->device, memory->image, NULL);
        vk->DestroyBuffer(vulkan->device, memory->buffer, NULL);
        vk->FreeMemory(vulkan->device, memory->allocation, NULL);
    }
    vulkan->slab_used = 0;
}

// The part of a copy that fits the staging memory.
typedef struct Piece {
    size_t offset, size; // in the buffer or the image
    size_t staged_at;
} Piece;

// Of an image it takes whole rows of one slice.
static size_t piece_size(const RuntimeMemory *memory, size_t offset, size_t left) {
    size_t most = STAGING_BYTES;
    if (memory->image) {
        size_t row = image_row_bytes(&memory->shape), slice = row * memory->shape.height;
        most = most / row * row;
        left = slice - offset % slice;
    }
    return left < most ? left : most;
}

static void record_copy(const VulkanState *vulkan, const RuntimeMemory *memory, Piece piece,
                        bool writes) {
    const VulkanApi *vk = &vulkan->vk;
    VkCommandBuffer commands = vulkan->batch.commands;
    VkBuffer staging = vulkan->staging.buffer;
    if (!memory->image) {
        VkBufferCopy in = {piece.staged_at, piece.offset, piece.size};
        VkBufferCopy out = {piece.offset, piece.staged_at, piece.size};
        vk->CmdCopyBuffer(commands, writes ? staging : memory->buffer,
                          writes ? memory->buffer : staging, 1, writes ? &in : &out);
        return;
    }
    const ImageShape *shape = &memory->shape;
    size_t row_bytes = image_row_bytes(shape), row = piece.offset / row_bytes;
    VkBufferImageCopy copy = {
        piece.staged_at, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageOffset = {0, (int32_t)(row % shape->height), (int32_t)(row / shape->height)},
        .imageExtent = {(uint32_t)shape->width, (uint32_t)(piece.size / row_bytes), 1}};
    if (writes)
        vk->CmdCopyBufferToImage(commands, staging, memory->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                                 &copy);
    else
        vk->CmdCopyImageToBuffer(commands, memory->image, VK_IMAGE_LAYOUT_GENERAL, staging, 1,
                                 &copy);
}

// Sets where the piece is staged.
static Ending copy_piece(Session *session, const RuntimeMemory *memory, Piece *piece, bool writes) {
    VulkanState *vulkan = vulkan_of(session);
    Ending ending = vulkan->staging_used + piece->size > STAGING_BYTES ? vulkan_wait(session)
                    : writes                                           ? ENDED_PASSED
                             : vulkan_wait_for_others(session);
    if (ending == ENDED_PASSED)
        ending = vulkan_record(session, 0);
    if (ending != ENDED_PASSED)
        return ending;
    piece->staged_at = vulkan->staging_used;
    vulkan->staging_used += divide_up(piece->size, LARGEST_PIXEL) * LARGEST_PIXEL;
    record_copy(vulkan, memory, *piece, writes);
    return ENDED_PASSED;
}

// No copy reaches an image with several samples, which was cleared when it was made.
Ending vulkan_write(Runtime *runtime, RuntimeMemory *memory, size_t offset, const void *from,
                    size_t size) {
    Session *session = session_of(runtime);
    VulkanState *vulkan = vulkan_of(session);
    for (size_t done = 0; done < size && memory->shape.samples <= 1;) {
        Piece piece = {offset + done, piece_size(memory, offset + done, size - done)};
        Ending ending = copy_piece(session, memory, &piece, true);
        if (ending != ENDED_PASSED)
            return ending;
        memcpy(vulkan->staged + piece.staged_at, (const char *)from + done, piece.size);
        vulkan->last_write = vulkan_batch_number(vulkan);
        done += piece.size;
    }
    return ENDED_PASSED;
}

Ending vulkan_read(Runtime *runtime, RuntimeMemory *memory, size_t offset, void *to, size_t size) {
    Session *session = session_of(runtime);
    if (memory->shape.samples > 1)
        return session_lacks(session, "Vulkan cannot read back an image with several samples");
    for (size_t done = 0; done < size;) {
        Piece piece = {offset + done, piece_size(memory, offset + done, size - done)};
        Ending ending = copy_piece(session, memory, &piece, false);
        if (ending == ENDED_PASSED)
            ending = vulkan_wait(session);
        if (ending != ENDED_PASSED)
            return ending;
        memcpy((char *)to + done, vulkan_of(session)->staged + piece.staged_at, piece.size);
        done += piece.size;
    }
    return vulkan_wait(session);
}
