#include "backend/vulkan/vulkan_images.h"

#include "backend/images.h"
#include "backend/vulkan/vulkan_memory.h"
#include "backend/vulkan/vulkan_queues.h"

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1,
                                                    .layerCount = 1};

typedef struct Formats {
    VkFormat vulkan;
    SpvImageFormat spirv;
} Formats;

static Formats formats_of(const ImageShape *shape) {
#define FORMATS(bits, kind, suffix)                                                                \
    {                                                                                              \
        {VK_FORMAT_R##bits##_##kind, SpvImageFormatR##bits##suffix},                               \
            {VK_FORMAT_R##bits##G##bits##_##kind, SpvImageFormatRg##bits##suffix},                 \
            {VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind,                                \
             SpvImageFormatRgba##bits##suffix},                                                    \
    }
    static const struct {
        unsigned channel_type;
        Formats formats[3]; // of one, two and four channels
    } rows[] = {
        {CHANNEL_UNORM8, FORMATS(8, UNORM, )},      {CHANNEL_UNORM16, FORMATS(16, UNORM, )},
        {CHANNEL_SNORM8, FORMATS(8, SNORM, Snorm)}, {CHANNEL_SNORM16, FORMATS(16, SNORM, Snorm)},
        {CHANNEL_UINT8, FORMATS(8, UINT, ui)},      {CHANNEL_UINT16, FORMATS(16, UINT, ui)},
        {CHANNEL_UINT32, FORMATS(32, UINT, ui)},    {CHANNEL_INT8, FORMATS(8, SINT, i)},
        {CHANNEL_INT16, FORMATS(16, SINT, i)},      {CHANNEL_INT32, FORMATS(32, SINT, i)},
        {CHANNEL_HALF, FORMATS(16, SFLOAT, f)},     {CHANNEL_FLOAT, FORMATS(32, SFLOAT, f)},
    };
#undef FORMATS
    unsigned channels = image_format(shape).channels;
    for (size_t i = 0; channels && i < COUNT_OF(rows); i++)
        if (rows[i].channel_type == shape->channel_type)
            return rows[i].formats[channels / 2];
    return (Formats){VK_FORMAT_UNDEFINED};
}

static VkFormat format_of(const ImageShape *shape) {
    return formats_of(shape).vulkan;
}

bool vulkan_image_suits(const RuntimeMemory *image, const Resource *resource) {
    if (resource->image_format)
        return resource->image_format == formats_of(&image->shape).spirv;
    if (resource->type->kind != TYPE_SCALAR)
        return true;
    ChannelKind kind = image_format(&image->shape).kind;
    Scalar scalar = resource->type->scalar;
    if (scalar_is_real(scalar))
        return kind != CHANNEL_KIND_SIGNED && kind != CHANNEL_KIND_UNSIGNED;
    return kind == (scalar_facts[scalar].is_signed ? CHANNEL_KIND_SIGNED : CHANNEL_KIND_UNSIGNED);
}

static VkFormatProperties abilities_of(const VulkanState *vulkan, VkFormat format) {
    VkFormatProperties abilities = {0};
    if (format != VK_FORMAT_UNDEFINED)
        vulkan->vk.GetPhysicalDeviceFormatProperties(vulkan->card.handle, format, &abilities);
    return abilities;
}

static Ending lack_format(Session *session, const ImageShape *shape) {
    return session_lacks(session, "the device has no such image of the format %s",
                         image_format_name(session->arena, shape));
}

static Ending check_image(Session *session, const ImageShape *shape,
                          const VkImageCreateInfo *info) {
    const VulkanState *vulkan = vulkan_of(session);
    VkImageFormatProperties most;
    if (!(info->usage & (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT)) ||
        vulkan->vk.GetPhysicalDeviceImageFormatProperties(vulkan->card.handle, info->format,
                                                          info->imageType, info->tiling,
                                                          info->usage, 0, &most))
        return lack_format(session, shape);
    if (shape->samples > 1 &&
        ((shape->samples & (shape->samples - 1)) || !(most.sampleCounts & shape->samples) ||
         !vulkan_card_enables(&vulkan->card, "shaderStorageImageMultisample")))
        return session_lacks(session, "the device has no such image with %u samples",
                             shape->samples);
    ImageLimits limits = {{most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth}};
    return image_check_size(session, shape, limits,
                            str_printf(session->arena, "a %dD image", image_dimensions(shape)));
}

static VkResult create_image(VulkanState *vulkan, const VkImageCreateInfo *info,
                             RuntimeMemory *memory) {
    const VulkanApi *vk = &vulkan->vk;
    VkMemoryRequirements needs;
    VkResult result = vk->CreateImage(vulkan->device, info, NULL, &memory->image);
    if (result)
        return result;
    vk->GetImageMemoryRequirements(vulkan->device, memory->image, &needs);
    result = vulkan_allocate_own(vulkan, needs, memory);
    if (!result)
        result = vk->BindImageMemory(vulkan->device, memory->image, memory->allocation, 0);
    // Types of views are numbered as those of images.
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = memory->image,
                                  .viewType = (VkImageViewType)info->imageType,
                                  .format = info->format, .subresourceRange = whole_image};
    return result ? result : vk->CreateImageView(vulkan->device, &view, NULL, &memory->view);
}

static Ending prepare_image(Session *session, const RuntimeMemory *memory) {
    VulkanState *vulkan = vulkan_of(session);
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = memory->image,
                                    .subresourceRange = whole_image};
    Ending ending = vulkan_record(session, 0);
    if (ending != ENDED_PASSED)
        return ending;
    vulkan->vk.CmdPipelineBarrier(vulkan->batch.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                                  &barrier);
    if (memory->shape.samples > 1)
        vulkan->vk.CmdClearColorImage(vulkan->batch.commands, memory->image,
                                      VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0}, 1,
                                      &whole_image);
    vulkan->last_write = vulkan_batch_number(vulkan);
    return ENDED_PASSED;
}

Ending vulkan_make_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory **memory) {
    static const VkImageType types[] = {VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D};
    Session *session = session_of(runtime);
    VulkanState *vulkan = vulkan_of(session);
    VkFormatFeatureFlags abilities = abilities_of(vulkan, format_of(shape)).optimalTilingFeatures;
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = types[image_dimensions(shape) - 1],
        .format = format_of(shape),
        .extent = {(uint32_t)shape->width, (uint32_t)shape->height, (uint32_t)shape->depth},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = (VkSampleCountFlagBits)(shape->samples ? shape->samples : 1),
        .usage =
            VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
            (abilities & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT ? VK_IMAGE_USAGE_STORAGE_BIT : 0) |
            (abilities & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT ? VK_IMAGE_USAGE_SAMPLED_BIT : 0)};
    *memory = vulkan_new_memory(session);
    (*memory)->shape = *shape;
    (*memory)->abilities = abilities;
    Ending ending = check_image(session, shape, &info);
    if (ending == ENDED_PASSED)
        ending = vulkan_check(session, create_image(vulkan, &info, *memory), "make the image");
    return ending == ENDED_PASSED ? prepare_image(session, *memory) : ending;
}

Ending vulkan_make_buffer_image(Runtime *runtime, const ImageShape *shape, RuntimeMemory *buffer,
                                RuntimeMemory **memory) {
    const VkFormatFeatureFlags both =
        VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    Session *session = session_of(runtime);
    const VulkanState *vulkan = vulkan_of(session);
    RuntimeMemory *made = *memory = vulkan_new_memory(session);
    made->shape = *shape;
    made->abilities = abilities_of(vulkan, format_of(shape)).bufferFeatures;
    if (image_dimensions(shape) > 1)
        return session_lacks(session, "Vulkan has no %dD image over a buffer",
                             image_dimensions(shape));
    // The buffer was made for both uses, and a view has those of its buffer.
    if ((made->abilities & both) != both)
        return lack_format(session, shape);
    ImageLimits limits = {{vulkan->card.properties.limits.maxTexelBufferElements}};
    Ending ending = image_check_size(session, shape, limits, "an image over a buffer");
    if (ending != ENDED_PASSED)
        return ending;
    VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = buffer->buffer, .format = format_of(shape),
                                   .offset = buffer->guard, .range = image_row_bytes(shape)};
    return vulkan_check(session,
                        vulkan->vk.CreateBufferView(vulkan->device, &info, NULL, &made->texels),
                        "make the image");
}

Ending vulkan_make_sampler(Runtime *runtime, const SamplerShape *shape, RuntimeMemory **memory) {
    *memory = vulkan_new_memory(session_of(runtime));
    (*memory)->sampling = *shape;
    if (shape->normalized ||
        (shape->addressing != ADDRESS_REPEAT && shape->addressing != ADDRESS_MIRROR))
        return ENDED_PASSED;
    return session_lacks(session_of(runtime), "Vulkan repeats only normalized coordinates");
}

static VkSamplerAddressMode address_mode(unsigned addressing) {
    return addressing == ADDRESS_BORDER   ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER
           : addressing == ADDRESS_REPEAT ? VK_SAMPLER_ADDRESS_MODE_REPEAT
           : addressing == ADDRESS_MIRROR ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                          : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

Ending vulkan_sampler_for(Session *session, RuntimeMemory *sampler, const RuntimeMemory *image,
                          VkSampler *handle) {
    const VulkanState *vulkan = vulkan_of(session);
    const SamplerShape *shape = &sampler->sampling;
    VkFilter filter = shape->filter == FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    if (image && filter == VK_FILTER_LINEAR &&
        !(image->abilities & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return session_lacks(session, "the device has no linear filter for the format %s",
                             image_format_name(session->arena, &image->shape));
    if (image && !shape->normalized && image_dimensions(&image->shape) == 3)
        return session_lacks(session, "Vulkan samples a 3D image only at normalized coordinates");
    ChannelKind kind = image ? image_format(&image->shape).kind : CHANNEL_KIND_REAL;
    bool is_integer = kind == CHANNEL_KIND_SIGNED || kind == CHANNEL_KIND_UNSIGNED;
    VkSamplerAddressMode mode = address_mode(shape->addressing);
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .addressModeU = mode,
                                .addressModeV = mode,
                                .addressModeW = mode,
                                .borderColor = is_integer ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
                                                          : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                .unnormalizedCoordinates = !shape->normalized};
    VkSampler *made = &sampler->samplers[is_integer];
    VkResult result =
        *made ? VK_SUCCESS : vulkan->vk.CreateSampler(vulkan->device, &info, NULL, made);
    *handle = *made;
    return vulkan_check(session, result, "make the sampler");
}
