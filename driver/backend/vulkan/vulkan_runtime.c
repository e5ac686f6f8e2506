#include "backend/vulkan/vulkan_runtime.h"

#include "backend/vulkan/vulkan_images.h"
#include "backend/vulkan/vulkan_memory.h"
#include "backend/vulkan/vulkan_pipelines.h"
#include "backend/vulkan/vulkan_queues.h"

// The end of a batch.
struct RuntimeEvent {
    uint32_t queue;
    uint64_t number;
};

// What the commands of one launch are recorded from.
typedef struct Launching {
    Session *session;
    const Dispatch *dispatch;
    Arena arena;
    ShaderStage stage;
    Descriptors descriptors;
    const Pipeline *pipeline;
    VkDescriptorSet *sets;
    char *push;
    uint32_t base[3], groups[3];
} Launching;

static Ending admit(Launching *launching) {
    Session *session = launching->session;
    const Dispatch *dispatch = launching->dispatch;
    if (dispatch->shared)
        return session_malformed(session, "a shader declares its own shared memory; a "
                                          "specialisation constant can set the size");
    if (dispatch->cluster[0])
        return session_lacks(session, "Vulkan has no clusters");
    if (dispatch->cooperative)
        return session_lacks(session, "Vulkan has no cooperative launches");
    return vulkan_plan_stage(session, &launching->arena, dispatch, &launching->stage);
}

static Ending count_groups(Launching *launching) {
    Session *session = launching->session;
    const Dispatch *dispatch = launching->dispatch;
    const uint32_t *most = vulkan_of(session)->card.properties.limits.maxComputeWorkGroupCount;
    for (int axis = 0; axis < 3; axis++) {
        size_t local = dispatch->local[axis];
        size_t base = dispatch->offset[axis] / local, groups = dispatch->global[axis] / local;
        if (dispatch->global[axis] % local || dispatch->offset[axis] % local)
            return session_malformed(session,
                                     "on Vulkan, the work-group must divide global= and offset=");
        if (groups > most[axis] || base > most[axis] - groups)
            return session_refuse_launch(
                session, str_printf(session->arena,
                                    "it has %zu work-groups along %c, and the device's limit is %u",
                                    base + groups, "xyz"[axis], most[axis]));
        launching->base[axis] = (uint32_t)base;
        launching->groups[axis] = (uint32_t)groups;
    }
    return ENDED_PASSED;
}

// What lies past the end of the shader's block is dropped.
static Ending gather_push_constants(Launching *launching) {
    size_t size = vulkan_push_size(launching->stage.shader);
    launching->push = arena_alloc(&launching->arena, size);
    VEC_EACH (argument, &launching->dispatch->arguments) {
        Str bytes = {argument->bytes, argument->kind == ARGUMENT_BYTES ? argument->size : 0};
        size_t at = argument->place.push_offset;
        uint64_t address = 0;
        if (argument->kind == ARGUMENT_ADDRESS && argument->memory) {
            Ending ending = vulkan_address(launching->session, argument->memory, &address);
            if (ending != ENDED_PASSED)
                return ending;
            address += argument->offset;
            bytes = (Str){(const char *)&address, sizeof(address)};
        }
        if (bytes.len && at < size)
            memcpy(launching->push + at, bytes.ptr, bytes.len < size - at ? bytes.len : size - at);
    }
    return ENDED_PASSED;
}

static Ending match_descriptors(Launching *launching) {
    return vulkan_match_descriptors(launching->session, &launching->arena, launching->stage.shader,
                                    launching->dispatch, &launching->descriptors);
}

static Ending find_pipeline(Launching *launching) {
    return vulkan_find_pipeline(launching->session, &launching->arena, &launching->stage,
                                &launching->descriptors, &launching->pipeline);
}

static Ending write_descriptors(Launching *launching) {
    const Descriptors *descriptors = &launching->descriptors;
    if (!descriptors->set_count)
        return ENDED_PASSED;
    launching->sets = ARENA_ARRAY(&launching->arena, VkDescriptorSet, descriptors->set_count);
    VkResult result =
        vulkan_write_descriptors(launching->session, &launching->arena, descriptors,
                                 launching->pipeline->set_layouts.items, launching->sets);
    return vulkan_check(launching->session, result, "bind the arguments");
}

static Ending take_queue(Launching *launching) {
    VulkanState *vulkan = vulkan_of(launching->session);
    Ending ending = vulkan_record(launching->session,
                                  (uint32_t)launching->dispatch->queue % vulkan->queue_count);
    vulkan_batch_await(vulkan, 0, vulkan->last_write);
    VEC_EACH (event, &launching->dispatch->after)
        vulkan_batch_await(vulkan, (*event)->queue, (*event)->number);
    return ending;
}

static Ending record(Launching *launching) {
    const VulkanState *vulkan = vulkan_of(launching->session);
    const VulkanApi *vk = &vulkan->vk;
    const Descriptors *descriptors = &launching->descriptors;
    const uint32_t *base = launching->base, *groups = launching->groups;
    VkCommandBuffer commands = vulkan->batch.commands;
    VkPipelineLayout layout = launching->pipeline->layout;
    uint32_t push_size = vulkan_push_size(launching->stage.shader);
    vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, launching->pipeline->handle);
    if (descriptors->set_count)
        vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                                  descriptors->set_count, launching->sets,
                                  (uint32_t)descriptors->dynamic_offsets.count,
                                  descriptors->dynamic_offsets.items);
    if (push_size)
        vk->CmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size,
                             launching->push);
    if (launching->stage.has_base)
        vk->CmdDispatchBase(commands, base[0], base[1], base[2], groups[0], groups[1], groups[2]);
    else
        vk->CmdDispatch(commands, groups[0], groups[1], groups[2]);
    session_note_launch(launching->session);
    return ENDED_PASSED;
}

static Ending launch(Runtime *runtime, const Dispatch *dispatch, RuntimeEvent **done) {
    static Ending (*const steps[])(Launching *) = {admit,
                                                   count_groups,
                                                   gather_push_constants,
                                                   match_descriptors,
                                                   find_pipeline,
                                                   write_descriptors,
                                                   take_queue,
                                                   record};
    Session *session = session_of(runtime);
    const VulkanState *vulkan = vulkan_of(session);
    Launching launching = {session, dispatch};
    Ending ending = ENDED_PASSED;
    for (size_t i = 0; ending == ENDED_PASSED && i < COUNT_OF(steps); i++)
        ending = steps[i](&launching);
    arena_release(&launching.arena);
    if (done) {
        *done = ARENA_NEW(session->arena, RuntimeEvent);
        **done = (RuntimeEvent){vulkan->batch.queue, vulkan_batch_number(vulkan)};
    }
    return ending;
}

static Ending finish(Runtime *runtime) {
    return vulkan_wait(session_of(runtime));
}

// After a fault the device may still be using it all, and the process is about to end.
static void reset(Runtime *runtime) {
    Session *session = session_of(runtime);
    VulkanState *vulkan = vulkan_of(session);
    finish(runtime);
    if (!session->fault) {
        VEC_EACH (pool, &vulkan->made.pools)
            vulkan->vk.DestroyDescriptorPool(vulkan->device, *pool, NULL);
        vulkan_free_memory(vulkan);
    }
    memset(&vulkan->made, 0, sizeof(vulkan->made));
}

const Runtime vulkan_runtime = {
    .sub_group_size = vulkan_sub_group_size,
    .allocate = vulkan_allocate,
    .allocate_addressed = vulkan_allocate_addressed,
    .write = vulkan_write,
    .read = vulkan_read,
    .launch = launch,
    .finish = finish,
    .make_image = vulkan_make_image,
    .make_sampler = vulkan_make_sampler,
    .make_buffer_image = vulkan_make_buffer_image,
    .reset = reset,
};
