// The devices of a run: probed or recorded, then narrowed by the user's selectors.
#pragma once

#include "device/lister.h"
#include "device/survey.h"

typedef struct DeviceOptions {
    Words selectors;  // --device
    Words conditions; // --device-has
    Words profiles;   // --profile
} DeviceOptions;

// To start one, set the first three fields and zero the rest.
typedef struct Inventory {
    Arena *arena;
    const DeviceOptions *options;
    WorkerPool *workers; // keeps the probing workers warm; may be NULL
    Devices selected;    // of every suite so far, grouped by devices_group
    struct InventoryState *state;
} Inventory;

// The selected devices of these back ends, which are probed together, each once. False after an
// error of usage, such as an unknown profile. A vendor's library that fails is a warning, and an
// outage if its devices could have been selected. With `simulated`, a sanitizer that is a simulator
// takes the place of its back end's devices, where it is installed.
bool inventory_find(Inventory *inventory, Words backends, Env env, bool simulated, Survey *found,
                    Diag *diag);
// The same for the devices that a lister offers. Adds the host features that follow from them.
bool inventory_find_listed(Inventory *inventory, const ListerRequest *request, Env env,
                           Survey *found, Features *host, Diag *diag);
// Whether a --device selector names the device.
bool inventory_matches(const Device *device, const char *selector);
// After the last inventory_find: errors for selectors and conditions that left no device.
bool inventory_check_selection(const Inventory *inventory, Diag *diag);
// What to install to get a device of these back ends.
const char *inventory_advice(Arena *arena, Words backends);
// The names and the families of names that any device may have, present or not.
void inventory_vocabulary(Arena *arena, Words *names, Words *prefixes);
