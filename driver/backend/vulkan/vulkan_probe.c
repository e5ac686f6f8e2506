#include "backend/vulkan/vulkan_probe.h"

#include "backend/inference.h"
#include "backend/masks.h"
#include "backend/vulkan/validation_layer.h"

typedef VEC(VulkanCard) VulkanCards;

static VkResult list_cards(Arena *arena, const VulkanApi *vk, VkInstance instance,
                           VulkanCards *cards) {
    PhysicalDevices handles;
    VkResult result = vulkan_api_devices(arena, vk, instance, &handles);
    VEC_EACH (handle, &handles) {
        VulkanCard card;
        if (vulkan_card_read(arena, vk, *handle, &card))
            VEC_PUSH(arena, cards, card);
    }
    return result;
}

static const char *type_of(const VulkanCard *card) {
    VkPhysicalDeviceType type = card->properties.deviceType;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU     ? "cpu"
           : type == VK_PHYSICAL_DEVICE_TYPE_OTHER ? "accelerator"
                                                   : "gpu";
}

// How the number is packed is each vendor's choice, so the driver's own text comes first.
static const char *driver_version(Arena *arena, const VulkanCard *card) {
    const char *told = facts_version_in(arena, str_of(card->driver.driverInfo));
    uint32_t number = card->properties.driverVersion;
    return told ? told
                : str_printf(arena, "%u.%u.%u", number >> 22, VK_API_VERSION_MINOR(number),
                             VK_API_VERSION_PATCH(number));
}

static void read_limits(Facts facts, const VulkanCard *card) {
    const VkPhysicalDeviceLimits *limits = &card->properties.limits;
    uint64_t memory = 0;
    for (uint32_t i = 0; i < card->memory.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &card->memory.memoryHeaps[i];
        if ((heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) && heap->size > memory)
            memory = heap->size;
    }
    facts_set_number(facts, "global_mem_size", memory);
    facts_set_number(facts, "max_alloc_size", limits->maxStorageBufferRange);
    facts_set_number(facts, "constant_mem_size", limits->maxUniformBufferRange);
    facts_set_number(facts, "local_mem_size", limits->maxComputeSharedMemorySize);
    facts_set_number(facts, "push_constants_size", limits->maxPushConstantsSize);
    facts_set_number(facts, "max_work_group_size", limits->maxComputeWorkGroupInvocations);
    Sizes sizes = {0};
    for (uint64_t size = card->sizes.minSubgroupSize; size && size <= card->sizes.maxSubgroupSize;
         size *= 2)
        VEC_PUSH(facts.arena, &sizes, size);
    facts_set_sub_group_sizes(facts, sizes);
}

// Vulkan has no variable that hides devices. The loader can put one model first, and Mesa's layer,
// where it is installed, can show one card alone.
static void pin(Facts facts, const VulkanCard *card) {
    Arena *arena = facts.arena;
    const VkPhysicalDevicePCIBusInfoPropertiesEXT *pci = &card->pci;
    pin_set(arena, facts.device, "VK_LOADER_DEVICE_SELECT",
            str_printf(arena, "0x%x:0x%x", card->properties.vendorID, card->properties.deviceID));
    if (facts.device->pci)
        pin_set(arena, facts.device, MESA_CHOICE,
                str_printf(arena, "pci-%04x_%02x_%02x_%x!", pci->pciDomain, pci->pciBus,
                           pci->pciDevice, pci->pciFunction));
}

void vulkan_pin_together(Arena *arena, Env *pins, size_t count) {
    if (count > 1)
        env_unset(arena, pins, MESA_CHOICE);
}

static void add_device(Arena *arena, const VulkanCard *card, int ordinal, bool has_layer,
                       Devices *devices) {
    const VkPhysicalDevicePCIBusInfoPropertiesEXT *pci = &card->pci;
    Facts facts =
        facts_begin(arena, "vulkan", ordinal, type_of(card), str_of(card->properties.deviceName));
    facts.device->driver = driver_version(arena, card);
    facts_set_uuid(facts, card->ids.deviceUUID);
    if (pci->sType)
        facts.device->pci =
            facts_pci_text(arena, pci->pciDomain, pci->pciBus, pci->pciDevice, pci->pciFunction);
    facts_set_vendor(facts, card->properties.vendorID);
    facts_add_if(facts, card->driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE, "lavapipe");
    facts_add_if(facts, has_layer, validation_layer.feature);
    features_add_all(arena, &facts.device->features, &card->features);
    facts_set(facts, "vulkan_version", str_printf(arena, "1.%u", card->version % 10));
    // 1.4 has no newer SPIR-V than 1.3, and older compilers do not know its name.
    facts_set(facts, "target_env",
              str_printf(arena, "vulkan1.%u", card->version < 13 ? card->version % 10 : 3));
    read_limits(facts, card);
    pin(facts, card);
    facts_finish(facts, devices);
}

// The first result means that no driver is installed, and the second that none has its hardware.
void vulkan_probe(Arena *arena, Devices *devices, Diag *diag) {
    VulkanApi vk;
    VkInstance instance = NULL;
    VulkanCards cards = {0};
    if (vulkan_api_load(&vk, diag) != LOADED)
        return;
    VkResult result = vulkan_api_start(&vk, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return;
    if (!result) {
        result = list_cards(arena, &vk, instance, &cards);
        vk.DestroyInstance(instance, NULL);
        if (result == VK_ERROR_INITIALIZATION_FAILED)
            return;
    }
    if (result)
        diag_warning(diag, NOWHERE, "%s cannot list its devices: %s", VULKAN_LIBRARY,
                     vulkan_api_error(arena, result));
    bool has_layer = cards.count && validation_layer_is_installed(arena, &vk);
    for (size_t i = 0; i < cards.count; i++)
        add_device(arena, &cards.items[i], (int)i, has_layer, devices);
}

bool vulkan_find_card(Arena *arena, const VulkanApi *vk, VkInstance instance, const Device *device,
                      VulkanCard *card) {
    VulkanCards cards = {0};
    list_cards(arena, vk, instance, &cards);
    for (size_t i = 0; i < cards.count; i++) {
        *card = cards.items[((size_t)device->ordinal + i) % cards.count];
        if (str_is(str_trim(str_of(card->properties.deviceName)), device->name) &&
            (!device->uuid ||
             strcmp(library_uuid_text(arena, card->ids.deviceUUID), device->uuid) == 0))
            return true;
    }
    return false;
}
