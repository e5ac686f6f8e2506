#include "backend/masks.h"

#include <stdlib.h>

#define INTEL_PCI_ORDER "ZE_ENABLE_PCI_ID_DEVICE_ORDER"

void pin_set(Arena *arena, Device *device, const char *name, const char *value) {
    VEC_PUSH(arena, &device->pin, str_printf(arena, "%s=%s", name, value));
}

const char *pin_mask_entry(Arena *arena, const char *mask, int position) {
    Words given = words_split(arena, str_of(mask), ","), entries = {0};
    VEC_EACH (entry, &given)
        words_add_once(arena, &entries, *entry);
    return entries.items && (size_t)position < entries.count ? entries.items[position]
                                                             : str_printf(arena, "%d", position);
}

void pin_nvidia(Arena *arena, Device *device, int position, Env inherited) {
    const char *family = strstr(device->name, " MIG ") ? "MIG" : "GPU";
    pin_set(arena, device, NVIDIA_MASK,
            device->uuid ? str_printf(arena, "%s-%s", family, device->uuid)
                         : pin_mask_entry(arena, env_get(inherited, NVIDIA_MASK), position));
}

// The card of an entry such as `1` or `1.0`; -1 if it names none.
static int64_t card_of(const char *entry) {
    Str card, tile;
    int64_t number;
    str_cut(str_of(entry), '.', &card, &tile);
    return str_to_int(card, &number) ? number : -1;
}

static int64_t next_card(Words entries, int64_t after) {
    int64_t next = -1;
    VEC_EACH (entry, &entries) {
        int64_t card = card_of(*entry);
        if (card > after && (next < 0 || card < next))
            next = card;
    }
    return next;
}

// Intel's driver shows cards in its own order, whatever their order in the mask, and shows the
// tiles of a card as one device.
static void pin_intel_at(Arena *arena, Device *device, int position, Env inherited) {
    Words entries = words_split(arena, str_of(env_get(inherited, INTEL_MASK)), ","), own = {0};
    int64_t card = next_card(entries, -1);
    for (int i = 0; i < position && card >= 0; i++)
        card = next_card(entries, card);
    VEC_EACH (entry, &entries)
        if (card >= 0 && card_of(*entry) == card)
            VEC_PUSH(arena, &own, *entry);
    pin_set(arena, device, INTEL_MASK,
            own.count ? words_join(arena, own, ",") : str_printf(arena, "%d", position));
}

// The order in which the mask numbers GPUs. It differs from the listing, which is grouped by
// family.
typedef enum IntelOrder { AS_LISTED, BY_ADDRESS, DISCRETE_FIRST } IntelOrder;

// An integrated GPU always has this address.
static bool is_integrated(const IntelGpu *gpu) {
    return gpu->device
               ? features_has(&gpu->device->features, STR("aspect-ext_oneapi_is_integrated_gpu"))
               : strcmp(gpu->pci, "0000:00:02.0") == 0;
}

// The tiles of a card have one address, and keep their order.
static bool counts_before(const IntelGpu *a, const IntelGpu *b, IntelOrder order) {
    if (order == DISCRETE_FIRST && is_integrated(a) != is_integrated(b))
        return is_integrated(b);
    int difference = order == AS_LISTED ? 0 : strcmp(a->pci, b->pci);
    return difference ? difference < 0 : a < b;
}

// Before 23.26 the driver sorts its cards only on request.
static bool sorts_unasked(const Device *device) {
    enum { FIRST_BUILD = 26690 };
    int64_t build;
    return !str_to_int(str_of(features_value(&device->features, STR("intel-driver-lin"))),
                       &build) ||
           build >= FIRST_BUILD;
}

void pin_intel(Arena *arena, IntelGpus listed, Env inherited) {
    const char *asked = env_get(inherited, INTEL_PCI_ORDER);
    IntelOrder order = asked && strtol(asked, NULL, 10) ? BY_ADDRESS : DISCRETE_FIRST;
    bool has_addresses = true, is_unsorted = false;
    VEC_EACH (gpu, &listed) {
        has_addresses &= gpu->pci != NULL;
        is_unsorted |= order != BY_ADDRESS && gpu->device && !sorts_unasked(gpu->device);
    }
    // Asking for that order would change which cards an inherited mask selects.
    bool requests_order = is_unsorted && has_addresses && listed.count > 1 &&
                          !str_of(env_get(inherited, INTEL_MASK)).len;
    if (is_unsorted || !has_addresses)
        order = requests_order ? BY_ADDRESS : AS_LISTED;
    VEC_EACH (gpu, &listed) {
        if (!gpu->device)
            continue;
        int position = 0;
        VEC_EACH (other, &listed)
            position += counts_before(other, gpu, order);
        pin_intel_at(arena, gpu->device, position, inherited);
        if (requests_order)
            pin_set(arena, gpu->device, INTEL_PCI_ORDER, "1");
    }
}
