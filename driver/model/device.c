#include "model/device.h"

bool device_is_cpu(const Device *device) {
    return str_is(str_of(device->type), "cpu");
}

const char *device_property(const Device *device, const char *name) {
    return map_get(&device->properties, str_of(name));
}

static bool both_are(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

// One API never shows a card twice, though its CPU devices may all report the same UUID. MIG slices
// of a card share its PCI address, so the address is compared only where a UUID is missing.
static bool same_card(const Device *a, const Device *b) {
    if (strncmp(a->id, b->id, strcspn(a->id, ":") + 1) == 0)
        return false;
    return a->uuid && b->uuid ? both_are(a->uuid, b->uuid) : both_are(a->pci, b->pci);
}

static bool features_within(const Features *some, const Features *all) {
    VEC_EACH (entry, &some->names.entries)
        if (features_has(some, entry->key) && !features_has(all, entry->key))
            return false;
    VEC_EACH (entry, &some->values.entries)
        if (!both_are(entry->value, features_value(all, entry->key)))
            return false;
    return true;
}

static bool twins(const Device *a, const Device *b) {
    return both_are(a->kind, b->kind) && a->listed_by == b->listed_by &&
           str_eq(str_of(a->driver), str_of(b->driver)) &&
           features_within(&a->features, &b->features) &&
           features_within(&b->features, &a->features);
}

void devices_group(Devices devices) {
    int cards = 0, pools = 0;
    for (size_t i = 0; i < devices.count; i++) {
        Device *device = devices.items[i];
        device->index = (int)i;
        device->card = device->pool = -1;
        for (size_t k = 0; k < i; k++) {
            const Device *earlier = devices.items[k];
            if (device->card < 0 && same_card(device, earlier))
                device->card = earlier->card;
            if (device->pool < 0 && twins(device, earlier))
                device->pool = earlier->pool;
        }
        if (device->card < 0)
            device->card = cards++;
        if (device->pool < 0)
            device->pool = pools++;
    }
    VEC_EACH (device, &devices)
        VEC_EACH (view, &devices)
            if ((*view)->card == (*device)->card)
                (*view)->takes_one_process |= (*device)->takes_one_process;
}
