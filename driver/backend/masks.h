// The vendors' variables that hide devices from a program. Several APIs obey each of them.
#pragma once

#include "base/env.h"
#include "model/device.h"

#define NVIDIA_MASK "CUDA_VISIBLE_DEVICES"
#define INTEL_MASK "ZE_AFFINITY_MASK"

// Adds an entry to Device.pin.
void pin_set(Arena *arena, Device *device, const char *name, const char *value);
// The entry that names the device at `position`, for a mask that shows devices in the order it
// lists them.
const char *pin_mask_entry(Arena *arena, const char *mask, int position);

// `position` counts the vendor's devices that are visible in `inherited`. A mask in there is
// narrowed, never widened.
void pin_nvidia(Arena *arena, Device *device, int position, Env inherited);

// A GPU that Intel's driver lists. One that cannot be described has no Device, and still counts.
typedef struct IntelGpu {
    Device *device;
    const char *pci; // or NULL
} IntelGpu;
typedef VEC(IntelGpu) IntelGpus;

// `listed` has all that one driver shows in `inherited`, in the order of its listing.
void pin_intel(Arena *arena, IntelGpus listed, Env inherited);
