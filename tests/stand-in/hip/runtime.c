// Stands in for AMD's HIP runtime, as far as probing goes.
#include "backend/hip/hip_api.h"
#include "stand-in/fault.h"

#include <stdio.h>

#define FAULT "HIP_STAND_IN_FAULT"

enum { MOST_CARDS = 16, NOT_INITIALIZED = 3, INVALID_DEVICE = 101 };

#define X(name, optional, result, parameters) result hip##name parameters;
HIP_FUNCTIONS(X)
#undef X

typedef struct Model {
    const char *arch, *name;
    int warp_size, major;
    bool clusters, has_uuid;
} Model;

static const Model models[] = {
    {"gfx942:sramecc+:xnack-", "AMD Instinct MI300X", 64, 9, .has_uuid = true},
    {"gfx1250", "AMD gfx1250", 32, 12, .clusters = true, .has_uuid = true},
    {"gfx1030", "AMD Radeon RX 6800", 32, 10},
};

typedef struct Card {
    const Model *model;
    int position;
    char serial[17];
} Card;

typedef struct Cards {
    Card items[MOST_CARDS];
    int count;
} Cards;

static const char *next_entry(const char *list) {
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : "";
}

// A mask lists positions, or `GPU-` and a serial, and ends at the first entry that names no card.
static Cards narrow(Cards all, const char *mask) {
    if (!mask || !*mask)
        return all;
    Cards left = {0};
    for (; *mask && left.count < MOST_CARDS; mask = next_entry(mask)) {
        char *end;
        long position = strtol(mask, &end, 10);
        position = end == mask ? -1 : position;
        for (int i = 0; i < all.count; i++)
            if (strncmp(mask, "GPU-", 4) == 0 && strncmp(mask + 4, all.items[i].serial, 16) == 0)
                position = i;
        if (position < 0 || position >= all.count)
            break;
        left.items[left.count++] = all.items[position];
    }
    return left;
}

static Cards visible_cards(void) {
    Cards all = {0};
    const char *list = getenv("HIP_STAND_IN_CARDS");
    for (; list && *list && all.count < MOST_CARDS; list = next_entry(list), all.count++) {
        Card *card = &all.items[all.count];
        for (size_t i = 0; i < sizeof(models) / sizeof(models[0]); i++)
            if (strncmp(models[i].arch, list, strcspn(list, ",")) == 0)
                *card = (Card){&models[i], all.count, "XX"};
        if (!card->model)
            abort();
        if (card->model->has_uuid)
            snprintf(card->serial, sizeof(card->serial), "a1b2c3d4%08x", all.count);
    }
    const char *own = getenv("HIP_VISIBLE_DEVICES");
    return narrow(narrow(all, getenv("ROCR_VISIBLE_DEVICES")),
                  own && *own ? own : getenv("CUDA_VISIBLE_DEVICES"));
}

HipResult hipGetDeviceCount(int *count) {
    if (fault_at_start(FAULT))
        return NOT_INITIALIZED;
    *count = visible_cards().count;
    return *count ? 0 : HIP_NO_DEVICE;
}

HipResult hipGetDevicePropertiesR0600(HipProperties *properties, int ordinal) {
    Cards cards = visible_cards();
    if (ordinal >= cards.count || (!ordinal && fault_is(FAULT, "first-lost")))
        return INVALID_DEVICE;
    const Card *card = &cards.items[ordinal];
    *properties = (HipProperties){.global_memory = (size_t)16 << 30,
                                  .shared_memory = 65536,
                                  .warp_size = card->model->warp_size,
                                  .max_threads = 1024,
                                  .major = card->model->major,
                                  .multiprocessors = 64,
                                  .pci_bus = 0x40 + card->position,
                                  .managed_memory = 1,
                                  .concurrent_managed_access = 1,
                                  .cooperative_launch = 1,
                                  .cluster_launch = card->model->clusters,
                                  .abilities = HIP_DOUBLES | HIP_GLOBAL_INT64_ATOMICS |
                                               HIP_SHARED_INT64_ATOMICS};
    snprintf(properties->name, sizeof(properties->name), "%s", card->model->name);
    snprintf(properties->arch_name, sizeof(properties->arch_name), "%s", card->model->arch);
    memcpy(properties->uuid, card->serial, sizeof(properties->uuid));
    return 0;
}

HipResult hipDeviceGetAttribute(int *value, int attribute, int ordinal) {
    *value = attribute == HIP_ATTRIBUTE_VIRTUAL_MEMORY;
    return ordinal < visible_cards().count ? 0 : INVALID_DEVICE;
}

HipResult hipRuntimeGetVersion(int *version) {
    *version = 70125424;
    return 0;
}

const char *hipGetErrorName(HipResult result) {
    return result == NOT_INITIALIZED ? "hipErrorNotInitialized" : "hipErrorInvalidDevice";
}
