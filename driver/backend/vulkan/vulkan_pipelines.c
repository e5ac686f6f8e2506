#include "backend/vulkan/vulkan_pipelines.h"

#include "backend/vulkan/vulkan_queues.h"
#include "base/rounding.h"
#include "compile/spirv/reflect.h"

enum { SPIRV_1_6 = 0x10600 };

static size_t volume(const size_t sizes[3]) {
    return sizes[0] * sizes[1] * sizes[2];
}

uint32_t vulkan_push_size(const Shader *shader) {
    size_t size = shader->push_constants ? shader->push_constants->size : 0;
    return (uint32_t)(divide_up(size < INT32_MAX ? size : INT32_MAX, 4) * 4);
}

static const Argument *find_constant(const Dispatch *dispatch, int64_t id) {
    const Argument *found = NULL;
    VEC_EACH (argument, &dispatch->arguments)
        if (argument->kind == ARGUMENT_CONSTANT && argument->place.constant_id == id)
            found = argument;
    return found;
}

static Ending choose_constants(Session *session, Arena *arena, const Dispatch *dispatch,
                               ShaderStage *stage) {
    const Shader *shader = stage->kernel->shader;
    VEC_EACH (constant, &shader->constants) {
        const Argument *given = find_constant(dispatch, constant->id);
        Argument chosen = {ARGUMENT_CONSTANT, .size = constant->type->size,
                           .place.constant_id = constant->id};
        if (given && given->size != chosen.size)
            return session_malformed(session, "constant %u has %zu bytes, and is given %zu",
                                     constant->id, chosen.size, given->size);
        for (int axis = 2; axis >= 0; axis--)
            if (shader->local_ids[axis] == constant->id)
                chosen.bytes = &dispatch->local[axis];
        chosen.bytes = given ? given->bytes : chosen.bytes;
        if (chosen.bytes)
            VEC_PUSH(arena, &stage->constants.arguments, chosen);
    }
    if (stage->constants.arguments.count)
        stage->shader = spirv_reflect_shader(arena, stage->kernel->module, stage->kernel->entry,
                                             &stage->constants);
    return ENDED_PASSED;
}

// Why the work-group is more than the device takes, or NULL.
static const char *find_excess(Arena *arena, const VkPhysicalDeviceLimits *limits,
                               const Shader *shader) {
    for (int axis = 0; axis < 3; axis++)
        if (shader->local[axis] > limits->maxComputeWorkGroupSize[axis])
            return str_printf(arena, "the work-group is %zu along %c, and the device's limit is %u",
                              shader->local[axis], "xyz"[axis],
                              limits -> maxComputeWorkGroupSize[axis]);
    if (volume(shader->local) > limits->maxComputeWorkGroupInvocations)
        return str_printf(arena, "the work-group has %zu invocations, and the device's limit is %u",
                          volume(shader->local), limits->maxComputeWorkGroupInvocations);
    if (shader->shared_size > limits->maxComputeSharedMemorySize)
        return str_printf(arena,
                          "it needs %zu bytes of shared memory, and the device's limit is %u",
                          shader->shared_size, limits->maxComputeSharedMemorySize);
    if (vulkan_push_size(shader) > limits->maxPushConstantsSize)
        return str_printf(arena, "it has %u bytes of push constants, and the device's limit is %u",
                          vulkan_push_size(shader), limits->maxPushConstantsSize);
    return NULL;
}

static bool has_room(const VulkanCard *card, const Dispatch *dispatch, size_t sub_group) {
    return volume(dispatch->local) <= card->sizes.maxComputeWorkgroupSubgroups * sub_group;
}

// From SPIR-V 1.6 on a driver may pick any size. The usual one is asked for then, so that
// launch.sub_group is true.
static Ending choose_sub_group(Session *session, const Dispatch *dispatch, ShaderStage *stage) {
    const VulkanCard *card = &vulkan_of(session)->card;
    size_t least = card->sizes.minSubgroupSize, most = card->sizes.maxSubgroupSize;
    size_t size = dispatch->sub_group ? dispatch->sub_group : card->sub_group;
    bool varies = dispatch->varying_sub_groups && !dispatch->sub_group;
    if (size < least || size > most || (size & (size - 1)))
        return session_lacks(session, "the device has no sub-groups of %zu", size);
    if (dispatch->sub_group && least < most && !has_room(card, dispatch, size))
        return session_lacks(session, "the device has at most %u sub-groups in a work-group",
                             card->sizes.maxComputeWorkgroupSubgroups);
    if (card->chooses_sub_group && !varies && has_room(card, dispatch, size) &&
        (dispatch->sub_group || (least < most && stage->kernel->module->version >= SPIRV_1_6)))
        stage->required_sub_group = (uint32_t)size;
    if (varies && !vulkan_card_enables(card, "subgroupSizeControl"))
        return session_lacks(session, "the device lacks subgroupSizeControl");
    if (varies)
        stage->flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    if (!dispatch->full_sub_groups)
        return ENDED_PASSED;
    if (!vulkan_card_enables(card, "computeFullSubgroups"))
        return session_lacks(session, "the device lacks computeFullSubgroups");
    if (!dispatch->is_lax && dispatch->local[0] % (varies ? most : size))
        return session_lacks(session, "a work-group of %zu along x has no full sub-groups of %zu",
                             dispatch->local[0], varies ? most : size);
    stage->flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    return ENDED_PASSED;
}

Ending vulkan_plan_stage(Session *session, Arena *arena, const Dispatch *dispatch,
                         ShaderStage *stage) {
    const VulkanCard *card = &vulkan_of(session)->card;
    *stage = (ShaderStage){dispatch->kernel, dispatch->kernel->shader,
                           .has_base =
                               dispatch->offset[0] || dispatch->offset[1] || dispatch->offset[2]};
    const char *lack =
        vulkan_card_find_lack(session->arena, card, stage->kernel->module, dispatch->is_lax);
    if (lack)
        return session_lacks(session, "%s", lack);
    Ending ending = choose_constants(session, arena, dispatch, stage);
    if (ending != ENDED_PASSED)
        return ending;
    const size_t *own = stage->shader->local, *given = dispatch->local;
    if (memcmp(own, given, sizeof(dispatch->local)) != 0 || !volume(own))
        return session_malformed(session,
                                 "the shader's work-group is %zu,%zu,%zu, and not %zu,%zu,%zu",
                                 own[0], own[1], own[2], given[0], given[1], given[2]);
    const char *excess = find_excess(session->arena, &card->properties.limits, stage->shader);
    return excess ? session_refuse_launch(session, excess)
                  : choose_sub_group(session, dispatch, stage);
}

Ending vulkan_sub_group_size(Runtime *runtime, const Dispatch *dispatch, size_t *size) {
    Session *session = session_of(runtime);
    *size = dispatch->sub_group ? dispatch->sub_group : vulkan_of(session)->card.sub_group;
    return choose_sub_group(session, dispatch, &(ShaderStage){dispatch->kernel});
}

static Hash key_of(const ShaderStage *stage, const Descriptors *descriptors) {
    Hash key = {0};
    hash_add_int(&key, (uint64_t)stage->flags << 32 | stage->required_sub_group);
    hash_add_int(&key, stage->has_base);
    VEC_EACH (constant, &stage->constants.arguments) {
        hash_add_int(&key, constant->place.constant_id);
        hash_add(&key, (Str){constant->bytes, constant->size});
    }
    // Which bindings there are depends on the shader alone.
    VEC_EACH (binding, &descriptors->bindings)
        hash_add_int(&key, (uint64_t)binding->layout.descriptorType << 32 |
                               binding->layout.descriptorCount);
    return key;
}

static VkResult make_layout(Session *session, Arena *arena, const ShaderStage *stage,
                            const Descriptors *descriptors, Pipeline *pipeline) {
    const VulkanState *vulkan = vulkan_of(session);
    for (uint32_t set = 0; set < descriptors->set_count; set++) {
        VEC(VkDescriptorSetLayoutBinding) bindings = {0};
        VEC_EACH (binding, &descriptors->bindings)
            if (binding->set == set)
                VEC_PUSH(arena, &bindings, binding->layout);
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = (uint32_t)bindings.count,
                                                .pBindings = bindings.items};
        VkDescriptorSetLayout layout;
        VkResult result =
            vulkan->vk.CreateDescriptorSetLayout(vulkan->device, &info, NULL, &layout);
        if (result)
            return result;
        VEC_PUSH(session->arena, &pipeline->set_layouts, layout);
    }
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, vulkan_push_size(stage->shader)};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = descriptors->set_count,
        .pSetLayouts = pipeline->set_layouts.items, .pushConstantRangeCount = push.size > 0,
        .pPushConstantRanges = &push};
    return vulkan->vk.CreatePipelineLayout(vulkan->device, &info, NULL, &pipeline->layout);
}

static VkSpecializationInfo specialization_of(Arena *arena, const Dispatch *constants) {
    uint32_t count = (uint32_t)constants->arguments.count;
    VkSpecializationMapEntry *entries = ARENA_ARRAY(arena, VkSpecializationMapEntry, count);
    uint64_t *values = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const Argument *constant = &constants->arguments.items[i];
        entries[i] = (VkSpecializationMapEntry){constant->place.constant_id,
                                                i * (uint32_t)sizeof(*values), constant->size};
        memcpy(&values[i], constant->bytes, constant->size);
    }
    return (VkSpecializationInfo){count, entries, count * sizeof(*values), values};
}

// Drivers keep what they compile in caches of their own, so there is no VkPipelineCache.
static VkResult make_pipeline(const VulkanState *vulkan, Arena *arena, const ShaderStage *stage,
                              Pipeline *pipeline) {
    RuntimeKernel *kernel = stage->kernel;
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = kernel->module->word_count * sizeof(uint32_t),
                                       .pCode = kernel->module->words};
    VkResult result = kernel->handle ? VK_SUCCESS
                                     : vulkan->vk.CreateShaderModule(vulkan->device, &module, NULL,
                                                                     &kernel->handle);
    VkSpecializationInfo specialization = specialization_of(arena, &stage->constants);
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = stage->required_sub_group};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT * stage->has_base,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  stage->required_sub_group ? &required : NULL, stage->flags,
                  VK_SHADER_STAGE_COMPUTE_BIT, kernel->handle, kernel->entry->name,
                  specialization.mapEntryCount ? &specialization : NULL},
        .layout = pipeline->layout};
    return result ? result
                  : vulkan->vk.CreateComputePipelines(vulkan->device, NULL, 1, &info, NULL,
                                                      &pipeline->handle);
}

Ending vulkan_find_pipeline(Session *session, Arena *arena, const ShaderStage *stage,
                            const Descriptors *descriptors, const Pipeline **pipeline) {
    RuntimeKernel *kernel = stage->kernel;
    Hash key = key_of(stage, descriptors);
    VEC_EACH (known, &kernel->pipelines) {
        *pipeline = known;
        if (known->handle && hash_eq(known->key, key))
            return ENDED_PASSED;
    }
    VEC_PUSH(session->arena, &kernel->pipelines, (Pipeline){key});
    Pipeline *made = VEC_LAST(&kernel->pipelines);
    *pipeline = made;
    VkResult result = make_layout(session, arena, stage, descriptors, made);
    result = result ? result : make_pipeline(vulkan_of(session), arena, stage, made);
    return vulkan_check(session, result, "make the shader's pipeline");
}

void vulkan_close_kernel(const VulkanState *vulkan, RuntimeKernel *kernel) {
    const VulkanApi *vk = &vulkan->vk;
    VEC_EACH (pipeline, &kernel->pipelines) {
        vk->DestroyPipeline(vulkan->device, pipeline->handle, NULL);
        vk->DestroyPipelineLayout(vulkan->device, pipeline->layout, NULL);
        VEC_EACH (layout, &pipeline->set_layouts)
            vk->DestroyDescriptorSetLayout(vulkan->device, *layout, NULL);
    }
    vk->DestroyShaderModule(vulkan->device, kernel->handle, NULL);
}
