// A device as one API shows it.
#pragma once

#include "model/features.h"

typedef struct Device {
    const char *id;      // "cuda:0"
    const char *backend; // "opencl", "cuda", "level_zero", "hip"
    const char *type;    // "gpu", "cpu", "accelerator"
    const char *name;
    const char *kind;   // back end and name, "cuda:NVIDIA H200": a test runs once on each kind
    const char *driver; // its version
    const char *uuid;   // 8-4-4-4-12 in lower case, or NULL
    const char *pci;    // "0000:3b:00.0", or NULL
    const char *caveat; // why some of its features could not be learnt, or NULL
    int ordinal;        // within its back end
    Features features;
    // From a name to a C string: `%{device.arch}` in RUN lines, `device.sub_group_sizes` in launch
    // scripts. Lists are comma-separated.
    Map properties;
    Words pin;                // NAME=value entries that confine a program to this device
    bool takes_many_contexts; // a process can open it while another has yet to close it
    // Only one process may have it open; devices_group copies this to all views of the card.
    bool takes_one_process;
    bool recorded;    // from a profile: nothing can run on it
    bool target_only; // stands for any device of a build target: other features are unknown
    // The toolchain whose own program lists the device, or NULL if a probe of ours found it.
    const struct DeviceLister *listed_by;
    const char *lister;    // that program, unless the device is recorded
    const char *simulator; // the sanitizer's program, if the device exists only under that

    // Set by devices_group.
    int index; // in the run's list
    int card;  // the physical device, the same under every API that shows it
    int pool;  // twins share one: the same kind, driver and features
} Device;
typedef VEC(Device *) Devices;

// A vendor's library or a lister that is installed and has failed, so that devices may be missing.
typedef struct Outage {
    const char *backend; // NULL for a lister, which may have any
    const char *culprit; // the library or the program
    Features features;   // those that a missing device is sure to have
    Words lacking;       // and those that it is sure to lack
} Outage;
typedef VEC(Outage) Outages;

// The property, or NULL.
const char *device_property(const Device *device, const char *name);
bool device_is_cpu(const Device *device);
// Numbers the devices, their cards and their pools from 0, in order of first appearance.
void devices_group(Devices devices);
