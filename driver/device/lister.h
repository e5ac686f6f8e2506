// Toolchains that list devices with a program of their own. Such a toolchain is an API above the
// back ends: it numbers the devices in its own way, and may bring drivers that only it can see.
#pragma once

#include "base/diag.h"
#include "base/env.h"
#include "model/device.h"

// What a suite asks of a lister, under that lister's key in lit.yml.
typedef struct ListerRequest {
    const struct DeviceLister *lister;
    Map settings; // from a name to a C string; a missing setting counts as empty
} ListerRequest;

// A lister's answer to a request.
typedef struct Offer {
    Devices listed;        // all that the toolchain has
    Devices chosen;        // those that the request asks for, pinned
    const char *shortfall; // an error message if a requested device is missing, or NULL
    Words unlisted;        // the requested back ends of which no device is listed
    Outages outages;
} Offer;

typedef struct DeviceLister {
    const char *name; // the prefix of its devices' IDs in a run that has other devices too
    Words backends;   // back ends that only this lister knows
    // The names of its settings. Suites with the same choosing settings share their devices.
    Words choosing_settings, other_settings;
    // Lists this machine's devices, or takes those of `recorded` unless that is NULL, and chooses
    // among them. False after an error in the request.
    bool (*offer)(Arena *arena, const ListerRequest *request, const Devices *recorded, Env env,
                  Offer *offer, Diag *diag);
    // Runs Device.lister again. False after a warning if it fails or hangs.
    bool (*list)(Arena *arena, const char *program, Env env, Devices *devices, Diag *diag);
    // Gives a listed device what our own probe found of the same card, under the same back end.
    void (*adopt)(Arena *arena, Device *listed, const Device *probed);
    // Adds the host features that follow from the devices, once selectors have narrowed them.
    void (*summarize)(Arena *arena, const ListerRequest *request, Devices listed, Devices selected,
                      Features *host);
} DeviceLister;

extern const DeviceLister sycl_lister;

// The setting's value, or "".
const char *lister_setting(const ListerRequest *request, const char *name);
