#include "backend/vulkan/vulkan_descriptors.h"

#include "backend/images.h"
#include "backend/vulkan/vulkan_images.h"

static const struct {
    const char *name;
    VkDescriptorType type;
    VkFormatFeatureFlags ability; // that an image's format needs
} kinds[] = {
    [RESOURCE_STORAGE_BUFFER] = {"a buffer", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    [RESOURCE_UNIFORM_BUFFER] = {"a uniform buffer", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
    [RESOURCE_STORAGE_TEXELS] = {"an image over a buffer", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
    [RESOURCE_UNIFORM_TEXELS] = {"an image over a buffer", VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
    [RESOURCE_STORAGE_IMAGE] = {"a storage image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
    [RESOURCE_SAMPLED_IMAGE] = {"a sampled image", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
    [RESOURCE_COMBINED_IMAGE] = {"an image with a sampler",
                                 VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                 VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
    [RESOURCE_SAMPLER] = {"a sampler", VK_DESCRIPTOR_TYPE_SAMPLER},
};

typedef struct Matching {
    Session *session;
    Arena *arena;
    const Dispatch *dispatch;
    Descriptors *descriptors;
    Resource resource; // the one at work, joined with its aliases
    Binding binding;
    const char *label;            // "set 0, binding 2"
    const RuntimeMemory *sampled; // the last image that has no sampler of its own, or NULL
} Matching;

static const VkPhysicalDeviceLimits *limits_of(const Matching *matching) {
    return &vulkan_of(matching->session)->card.properties.limits;
}

static bool is_for(const Argument *argument, const Resource *resource) {
    return argument->kind == ARGUMENT_MEMORY && argument->memory &&
           argument->place.set == resource->set && argument->place.binding == resource->binding;
}

// Most devices drop a write outside the range. So that the guard gets it instead, the range takes
// in the guard, unless the shader could tell by asking for the length.
static Ending describe_buffer(Matching *matching, const Argument *argument,
                              VkDescriptorBufferInfo *info) {
    const VkPhysicalDeviceLimits *limits = limits_of(matching);
    const RuntimeMemory *memory = argument->memory;
    bool is_uniform = matching->resource.kind == RESOURCE_UNIFORM_BUFFER;
    size_t moved = argument->place.is_dynamic ? argument->place.dynamic_offset : 0;
    size_t start = argument->offset + moved, rest = start < memory->size ? memory->size - start : 0;
    size_t range = argument->size ? argument->size : rest;
    size_t most = is_uniform ? limits->maxUniformBufferRange : limits->maxStorageBufferRange;
    size_t alignment = is_uniform ? limits->minUniformBufferOffsetAlignment
                                  : limits->minStorageBufferOffsetAlignment;
    if (!range || range > rest)
        return session_malformed(matching->session,
                                 "%s is given %zu bytes from byte %zu of a buffer that has %zu",
                                 matching->label, range, start, memory->size);
    if (argument->offset % alignment || moved % alignment)
        return session_lacks(matching->session,
                             "%s starts at byte %zu, and the device needs a multiple of %zu",
                             matching->label, start, alignment);
    if (range > most)
        return session_lacks(matching->session, "%s has %zu bytes, and the device's limit is %zu",
                             matching->label, range, most);
    if (!argument->size && !matching->resource.is_measured && range + memory->guard <= most)
        range += memory->guard;
    *info = (VkDescriptorBufferInfo){memory->buffer, memory->guard + argument->offset, range};
    if (matching->binding.layout.descriptorType != kinds[matching->resource.kind].type)
        VEC_PUSH(matching->arena, &matching->descriptors->dynamic_offsets, (uint32_t)moved);
    return ENDED_PASSED;
}

static Ending describe_image(Matching *matching, const Argument *argument,
                             VkDescriptorImageInfo *info) {
    static const SamplerShape plain = {true, ADDRESS_CLAMP_TO_EDGE, FILTER_NEAREST};
    Session *session = matching->session;
    const Resource *resource = &matching->resource;
    const RuntimeMemory *image = argument->memory;
    if (!resource->image_type)
        return session_lacks(session, "%s is a cube or has layers, which no launch can give",
                             matching->label);
    if (resource->image_type != image->shape.type ||
        resource->is_multisampled != (image->shape.samples > 1))
        return session_malformed(session, "%s is given an image of other dimensions or samples",
                                 matching->label);
    if (!(image->abilities & kinds[resource->kind].ability))
        return session_lacks(session, "the device cannot use the format %s for %s",
                             image_format_name(session->arena, &image->shape),
                             kinds[resource->kind].name);
    *info = (VkDescriptorImageInfo){NULL, image->view, VK_IMAGE_LAYOUT_GENERAL};
    if (resource->kind != RESOURCE_COMBINED_IMAGE)
        return ENDED_PASSED;
    RuntimeMemory *sampler = argument->sampler;
    if (!sampler)
        vulkan_make_sampler(&session->runtime, &plain, &sampler);
    return vulkan_sampler_for(session, sampler, image, &info->sampler);
}

static Ending describe(Matching *matching, const Argument *argument, size_t element) {
    Binding *binding = &matching->binding;
    RuntimeMemory *memory = argument->memory;
    ResourceKind kind = matching->resource.kind;
    if ((memory->image || memory->texels) && !vulkan_image_suits(memory, &matching->resource))
        return session_malformed(
            matching->session,
            "%s is given an image of the format %s, which does not suit the shader's",
            matching->label, image_format_name(matching->arena, &memory->shape));
    if (memory->buffer && kind <= RESOURCE_UNIFORM_BUFFER)
        return describe_buffer(matching, argument, &binding->buffers[element]);
    if (memory->image && kinds[kind].ability)
        return describe_image(matching, argument, &binding->images[element]);
    if (memory->sampling.filter && kind == RESOURCE_SAMPLER)
        return vulkan_sampler_for(matching->session, memory, matching->sampled,
                                  &binding->images[element].sampler);
    binding->texels[element] = memory->texels;
    if (memory->texels && (kind == RESOURCE_STORAGE_TEXELS || kind == RESOURCE_UNIFORM_TEXELS))
        return ENDED_PASSED;
    return session_malformed(matching->session, "%s must be %s", matching->label, kinds[kind].name);
}

// The last argument for each element of the resource, or NULL. An array with no length takes as
// many as are given.
static const Argument **find_arguments(const Matching *matching, size_t *count) {
    const Resource *resource = &matching->resource;
    size_t given = 0;
    VEC_EACH (argument, &matching->dispatch->arguments)
        given += is_for(argument, resource);
    *count = !resource->count          ? (given ? given : 1)
             : resource->count > given ? given + 1
                                       : resource->count;
    const Argument **found = ARENA_ARRAY(matching->arena, const Argument *, *count);
    VEC_EACH (argument, &matching->dispatch->arguments)
        if (is_for(argument, resource) && argument->place.element < *count)
            found[argument->place.element] = argument;
    return found;
}

static Ending match_resource(Matching *matching) {
    Arena *arena = matching->arena;
    const Resource *resource = &matching->resource;
    size_t count = 0;
    matching->label = str_printf(arena, "set %u, binding %u", resource->set, resource->binding);
    if (resource->kind == RESOURCE_OTHER)
        return session_lacks(matching->session, "%s is of a kind that no launch can give",
                             matching->label);
    const Argument **arguments = find_arguments(matching, &count);
    for (size_t i = 0; i < count; i++)
        if (!arguments[i])
            return session_malformed(
                matching->session, "the shader uses %s%s, and nothing is bound there",
                resource->count == 1 ? "" : str_printf(arena, "element %zu of ", i),
                matching->label);
    VkDescriptorType type = kinds[resource->kind].type;
    if (arguments[0]->place.is_dynamic && resource->kind <= RESOURCE_UNIFORM_BUFFER)
        type = resource->kind == RESOURCE_UNIFORM_BUFFER
                   ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                   : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    matching->binding =
        (Binding){resource->set,
                  {resource->binding, type, (uint32_t)count, VK_SHADER_STAGE_COMPUTE_BIT},
                  ARENA_ARRAY(arena, VkDescriptorBufferInfo, count),
                  ARENA_ARRAY(arena, VkDescriptorImageInfo, count),
                  ARENA_ARRAY(arena, VkBufferView, count)};
    Ending ending = ENDED_PASSED;
    for (size_t i = 0; ending == ENDED_PASSED && i < count; i++)
        ending = describe(matching, arguments[i], i);
    VEC_PUSH(arena, &matching->descriptors->bindings, matching->binding);
    return ending;
}

// A texture and a sampler on one binding are the two halves of one descriptor.
static void join(Resource *joined, const Resource *alias) {
    if (!alias->is_used)
        return;
    bool are_halves = joined->is_used && joined->kind != alias->kind &&
                      joined->kind >= RESOURCE_SAMPLED_IMAGE &&
                      alias->kind >= RESOURCE_SAMPLED_IMAGE;
    bool is_measured = joined->is_measured || alias->is_measured;
    if (!joined->is_used || joined->kind == RESOURCE_SAMPLER)
        *joined = *alias;
    joined->is_measured = is_measured;
    if (are_halves)
        joined->kind = RESOURCE_COMBINED_IMAGE;
}

static Ending check_counts(const Matching *matching) {
#define BIT(name) (1U << VK_DESCRIPTOR_TYPE_##name)
    const VkPhysicalDeviceLimits *limits = limits_of(matching);
    const struct {
        const char *name;
        unsigned types;
        uint32_t most;
    } rows[] = {
        {"storage buffers", BIT(STORAGE_BUFFER) | BIT(STORAGE_BUFFER_DYNAMIC),
         limits->maxPerStageDescriptorStorageBuffers},
        {"uniform buffers", BIT(UNIFORM_BUFFER) | BIT(UNIFORM_BUFFER_DYNAMIC),
         limits->maxPerStageDescriptorUniformBuffers},
        {"dynamic storage buffers", BIT(STORAGE_BUFFER_DYNAMIC),
         limits->maxDescriptorSetStorageBuffersDynamic},
        {"dynamic uniform buffers", BIT(UNIFORM_BUFFER_DYNAMIC),
         limits->maxDescriptorSetUniformBuffersDynamic},
        {"storage images", BIT(STORAGE_IMAGE) | BIT(STORAGE_TEXEL_BUFFER),
         limits->maxPerStageDescriptorStorageImages},
        {"sampled images",
         BIT(SAMPLED_IMAGE) | BIT(COMBINED_IMAGE_SAMPLER) | BIT(UNIFORM_TEXEL_BUFFER),
         limits->maxPerStageDescriptorSampledImages},
        {"samplers", BIT(SAMPLER) | BIT(COMBINED_IMAGE_SAMPLER),
         limits->maxPerStageDescriptorSamplers},
    };
#undef BIT
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        size_t count = 0;
        VEC_EACH (binding, &matching->descriptors->bindings)
            if (rows[i].types >> binding->layout.descriptorType & 1)
                count += binding->layout.descriptorCount;
        if (count > rows[i].most)
            return session_lacks(matching->session,
                                 "the shader uses %zu %s, and the device's limit is %u", count,
                                 rows[i].name, rows[i].most);
    }
    return ENDED_PASSED;
}

Ending vulkan_match_descriptors(Session *session, Arena *arena, const Shader *shader,
                                const Dispatch *dispatch, Descriptors *descriptors) {
    Matching matching = {session, arena, dispatch, descriptors};
    *descriptors = (Descriptors){0};
    VEC_EACH (resource, &shader->resources)
        VEC_EACH (argument, &dispatch->arguments)
            if (resource->kind == RESOURCE_SAMPLED_IMAGE && is_for(argument, resource))
                matching.sampled = argument->memory;
    // A sampler on its own is suited to the image only where there is no doubt which that is.
    size_t textures = 0;
    VEC_EACH (resource, &shader->resources)
        textures += resource->kind == RESOURCE_SAMPLED_IMAGE;
    if (textures != 1 || (matching.sampled && !matching.sampled->image))
        matching.sampled = NULL;
    for (size_t at = 0; at < shader->resources.count;) {
        matching.resource = shader->resources.items[at];
        while (++at < shader->resources.count && shader->resources.items[at].is_alias)
            join(&matching.resource, &shader->resources.items[at]);
        if (!matching.resource.is_used)
            continue;
        uint32_t most_sets = limits_of(&matching)->maxBoundDescriptorSets;
        if (matching.resource.set >= most_sets)
            return session_lacks(session, "the shader uses set %u, and the device has %u sets",
                                 matching.resource.set, most_sets);
        descriptors->set_count = matching.resource.set + 1;
        Ending ending = match_resource(&matching);
        if (ending != ENDED_PASSED)
            return ending;
    }
    return check_counts(&matching);
}

VkResult vulkan_write_descriptors(Session *session, Arena *arena, const Descriptors *descriptors,
                                  const VkDescriptorSetLayout *layouts, VkDescriptorSet *sets) {
    VulkanState *vulkan = vulkan_of(session);
    uint32_t count = (uint32_t)descriptors->bindings.count;
    const Binding *bindings = descriptors->bindings.items;
    VkDescriptorPoolSize *sizes = ARENA_ARRAY(arena, VkDescriptorPoolSize, count);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = (VkDescriptorPoolSize){bindings[i].layout.descriptorType,
                                          bindings[i].layout.descriptorCount};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = descriptors->set_count, .poolSizeCount = count,
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = descriptors->set_count,
                                        .pSetLayouts = layouts};
    VkResult result =
        vulkan->vk.CreateDescriptorPool(vulkan->device, &pool, NULL, &info.descriptorPool);
    if (result)
        return result;
    VEC_PUSH(session->arena, &vulkan->made.pools, info.descriptorPool);
    result = vulkan->vk.AllocateDescriptorSets(vulkan->device, &info, sets);
    for (const Binding *binding = bindings; !result && binding < bindings + count; binding++) {
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = sets[binding->set],
                                      .dstBinding = binding->layout.binding,
                                      .descriptorCount = binding->layout.descriptorCount,
                                      .descriptorType = binding->layout.descriptorType,
                                      .pImageInfo = binding->images,
                                      .pBufferInfo = binding->buffers,
                                      .pTexelBufferView = binding->texels};
        vulkan->vk.UpdateDescriptorSets(vulkan->device, 1, &write, 0, NULL);
    }
    return result;
}
