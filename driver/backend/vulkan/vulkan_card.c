#include "backend/vulkan/vulkan_card.h"

#include "backend/vulkan/vulkan_table.h"

enum { OLDEST_VERSION = 11, NEWEST_VERSION = 14 };

// These would hide a shader's stray accesses, slow it down, or bind the device to other rules.
static const char left_off[] =
    "robustBufferAccess robustImageAccess cooperativeMatrixRobustBufferAccess protectedMemory "
    "pipelineProtectedAccess bufferDeviceAddressCaptureReplay bufferDeviceAddressMultiDevice";

// In the order of VkSubgroupFeatureFlagBits.
static const char sub_group_operations[] =
    "subgroupBasic subgroupVote subgroupArithmetic subgroupBallot subgroupShuffle "
    "subgroupShuffleRelative subgroupClustered subgroupQuad subgroupPartitioned subgroupRotate "
    "subgroupRotateClustered";

// In the order of VkPhysicalDeviceFloatControlsProperties. Each is there for three widths.
static const char float_controls[] = "SignedZeroInfNanPreserve DenormPreserve DenormFlushToZero "
                                     "RoundingModeRTE RoundingModeRTZ";

// Any struct of features, whose members after the first two are all booleans.
typedef struct FeatureBits {
    VkStructureType type;
    void *next;
    VkBool32 bits[];
} FeatureBits;

static Words names_in(Arena *arena, const char *list) {
    return words_split(arena, str_of(list), " ");
}

static Words float_control_names(Arena *arena) {
    Words controls = names_in(arena, float_controls), names = {0};
    VEC_EACH (control, &controls)
        for (int width = 16; width <= 64; width *= 2)
            VEC_PUSH(arena, &names, str_printf(arena, "shader%sFloat%d", *control, width));
    return names;
}

bool vulkan_card_enables(const VulkanCard *card, const char *feature) {
    return features_has(&card->enabled, str_of(feature));
}

static bool enables_any(const VulkanCard *card, const char *list) {
    for (Str rest = str_of(list), name; str_next_word(&rest, &name);)
        if (features_has(&card->enabled, name))
            return true;
    return false;
}

static void add_feature(Arena *arena, VulkanCard *card, const char *name, bool is_enabled) {
    features_add(arena, &card->features, name);
    if (is_enabled)
        features_add(arena, &card->enabled, name);
}

static void read_extensions(Arena *arena, const VulkanApi *vk, VulkanCard *card) {
    Words wanted = names_in(arena, vulkan_extensions);
    uint32_t count = 0;
    vk->EnumerateDeviceExtensionProperties(card->handle, NULL, &count, NULL);
    VkExtensionProperties *listed = ARENA_ARRAY(arena, VkExtensionProperties, count);
    if (vk->EnumerateDeviceExtensionProperties(card->handle, NULL, &count, listed) < 0)
        return;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = listed[i].extensionName;
        add_feature(arena, card, name, words_has(wanted, name));
        if (words_has(wanted, name))
            words_add_once(arena, &card->extensions, name);
    }
}

static bool knows(const VulkanCard *card, const FeatureStruct *row) {
    return (!row->until || card->version < row->until) &&
           ((row->since && card->version >= row->since) || enables_any(card, row->extensions));
}

static void read_features(Arena *arena, const VulkanApi *vk, VulkanCard *card) {
    void *chain = NULL, **end = &chain;
    for (const FeatureStruct *row = vulkan_feature_structs; row->names; row++) {
        if (!knows(card, row))
            continue;
        // One more, for the padding at the struct's end.
        size_t count = names_in(arena, row->names).count + 1;
        FeatureBits *bits = arena_alloc(arena, sizeof(*bits) + count * sizeof(VkBool32));
        bits->type = (VkStructureType)row->type;
        *end = bits;
        end = &bits->next;
    }
    vk->GetPhysicalDeviceFeatures2(card->handle, chain);
    card->feature_chain = chain;
    Words unwanted = names_in(arena, left_off);
    const FeatureStruct *row = vulkan_feature_structs;
    for (FeatureBits *bits = chain; bits; bits = bits->next) {
        while (row->type != bits->type)
            row++;
        Words names = names_in(arena, row->names);
        for (size_t i = 0; i < names.count; i++) {
            if (!bits->bits[i])
                continue;
            bits->bits[i] = !words_has(unwanted, names.items[i]);
            add_feature(arena, card, names.items[i], bits->bits[i]);
        }
    }
}

static void link_if(bool is_known, VkPhysicalDeviceProperties2 *head, void *part,
                    VkStructureType type) {
    if (!is_known)
        return;
    memcpy(part, &(VkBaseOutStructure){type, head->pNext}, sizeof(VkBaseOutStructure));
    head->pNext = part;
}

static bool has(const VulkanCard *card, const char *feature) {
    return features_has(&card->features, str_of(feature));
}

static void read_sub_groups(Arena *arena, VulkanCard *card,
                            const VkPhysicalDeviceSubgroupProperties *groups) {
    Words names = names_in(arena, sub_group_operations);
    for (size_t i = 0; i < names.count; i++)
        if ((groups->supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
            (groups->supportedOperations >> i & 1))
            add_feature(arena, card, names.items[i], true);
    card->sub_group = groups->subgroupSize;
    card->chooses_sub_group =
        has(card, "subgroupSizeControl") &&
        (card->sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT);
    if (!card->chooses_sub_group)
        card->sizes.minSubgroupSize = card->sizes.maxSubgroupSize = card->sub_group;
}

static void read_properties(Arena *arena, const VulkanApi *vk, VulkanCard *card) {
#define PROPERTIES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
    VkPhysicalDeviceProperties2 head = {PROPERTIES(PROPERTIES_2)};
    VkPhysicalDeviceSubgroupProperties groups = {0};
    VkPhysicalDeviceFloatControlsProperties floats = {0};
    link_if(true, &head, &card->ids, PROPERTIES(ID_PROPERTIES));
    link_if(true, &head, &groups, PROPERTIES(SUBGROUP_PROPERTIES));
    link_if(card->version >= 12 || has(card, "VK_KHR_driver_properties"), &head, &card->driver,
            PROPERTIES(DRIVER_PROPERTIES));
    link_if(card->version >= 12 || has(card, "VK_KHR_shader_float_controls"), &head, &floats,
            PROPERTIES(FLOAT_CONTROLS_PROPERTIES));
    link_if(has(card, "subgroupSizeControl"), &head, &card->sizes,
            PROPERTIES(SUBGROUP_SIZE_CONTROL_PROPERTIES));
    link_if(has(card, "VK_EXT_pci_bus_info"), &head, &card->pci,
            PROPERTIES(PCI_BUS_INFO_PROPERTIES_EXT));
#undef PROPERTIES
    vk->GetPhysicalDeviceProperties2(card->handle, &head);
    read_sub_groups(arena, card, &groups);
    Words names = float_control_names(arena);
    const char *first = (const char *)&floats + offsetof(VkPhysicalDeviceFloatControlsProperties,
                                                         shaderSignedZeroInfNanPreserveFloat16);
    for (size_t i = 0; i < names.count; i++)
        if (((const VkBool32 *)first)[i])
            add_feature(arena, card, names.items[i], true);
}

static void find_queues(Arena *arena, const VulkanApi *vk, VulkanCard *card) {
    uint32_t count = 0;
    vk->GetPhysicalDeviceQueueFamilyProperties(card->handle, &count, NULL);
    VkQueueFamilyProperties *families = ARENA_ARRAY(arena, VkQueueFamilyProperties, count);
    vk->GetPhysicalDeviceQueueFamilyProperties(card->handle, &count, families);
    for (uint32_t i = 0; i < count && !card->queue_count; i++) {
        card->family = i;
        card->queue_count =
            families[i].queueFlags & VK_QUEUE_COMPUTE_BIT ? families[i].queueCount : 0;
    }
}

bool vulkan_card_read(Arena *arena, const VulkanApi *vk, VkPhysicalDevice handle,
                      VulkanCard *card) {
    *card = (VulkanCard){handle};
    vk->GetPhysicalDeviceProperties(handle, &card->properties);
    uint32_t version = card->properties.apiVersion;
    card->version = 10 * VK_API_VERSION_MAJOR(version) + VK_API_VERSION_MINOR(version);
    if (card->version > NEWEST_VERSION)
        card->version = NEWEST_VERSION;
    find_queues(arena, vk, card);
    if (card->version < OLDEST_VERSION || !card->queue_count)
        return false;
    for (unsigned minor = 0; minor <= card->version % 10; minor++)
        features_add(arena, &card->enabled, str_printf(arena, "VK_VERSION_1_%u", minor));
    vk->GetPhysicalDeviceMemoryProperties(handle, &card->memory);
    read_extensions(arena, vk, card);
    read_features(arena, vk, card);
    read_properties(arena, vk, card);
    return true;
}

static const char *explain(Arena *arena, const VulkanCard *card, const char *kind,
                           const SpirvNeed *need) {
    if (enables_any(card, need->enablers))
        return NULL;
    return str_printf(arena, "the shader needs the %s %s, and the device lacks %s", kind,
                      need->name, words_join(arena, names_in(arena, need->enablers), " and "));
}

static const char *check_capability(Arena *arena, const VulkanCard *card, uint32_t capability) {
    for (const SpirvNeed *need = vulkan_capability_needs; need->name; need++)
        if (need->number == capability)
            return explain(arena, card, "capability", need);
    return str_printf(arena, "the shader needs capability %u, which gpulit does not know",
                      capability);
}

static const char *check_extension(Arena *arena, const VulkanCard *card, const char *name) {
    for (const SpirvNeed *need = vulkan_extension_needs; need->name; need++)
        if (strcmp(need->name, name) == 0)
            return explain(arena, card, "extension", need);
    return str_printf(arena, "the shader needs the extension %s, which gpulit does not know", name);
}

const char *vulkan_card_find_lack(Arena *arena, const VulkanCard *card, const SpirvModule *module,
                                  bool is_lax) {
    if (module->has_kernels)
        return "the SPIR-V is an OpenCL kernel, and no shader";
    unsigned major = module->version >> 16, minor = module->version >> 8 & 0xff;
    unsigned newest = card->version >= 13                             ? 6
                      : card->version == 12                           ? 5
                      : vulkan_card_enables(card, "VK_KHR_spirv_1_4") ? 4
                                                                      : 3;
    if (major != 1 || minor > newest)
        return str_printf(arena, "the shader is SPIR-V %u.%u, and the device takes up to 1.%u",
                          major, minor, newest);
    const char *lack = NULL;
    VEC_EACH (capability, &module->capabilities)
        lack = lack ? lack : check_capability(arena, card, *capability);
    VEC_EACH (extension, &module->extensions)
        lack = lack || is_lax ? lack : check_extension(arena, card, *extension);
    return lack;
}

void vulkan_card_list_features(Arena *arena, Words *names) {
    Words all = float_control_names(arena), operations = names_in(arena, sub_group_operations);
    VEC_APPEND(arena, &all, &operations);
    for (const FeatureStruct *row = vulkan_feature_structs; row->names; row++) {
        Words bits = row->until ? (Words){0} : names_in(arena, row->names);
        VEC_APPEND(arena, &all, &bits);
    }
    // A plain word, such as `events`, is more likely to be a suite's own feature.
    VEC_EACH (name, &all)
        if ((*name)[strspn(*name, "abcdefghijklmnopqrstuvwxyz")])
            VEC_PUSH(arena, names, *name);
}
