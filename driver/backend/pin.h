// The environment that confines a program to given devices, so that it sees them first or alone.
#pragma once

#include "base/env.h"
#include "model/device.h"

// The NAME=value entries for the devices that a command holds, which are of one back end.
// GPULIT_DEVICE lists their IDs.
Words pin_join(Arena *arena, Devices held);

// These set Device.pin. `position` counts the vendor's devices that are visible in `inherited`,
// and a mask in there is narrowed, never widened.
void pin_nvidia(Arena *arena, Device *device, int position, Env inherited);
void pin_intel(Arena *arena, Device *device, int position, Env inherited);
// `serial` is ROCr's name for the card without its `GPU-`, or NULL.
void pin_hip(Arena *arena, Device *device, const char *serial, Env inherited);
// `icd` is the file of the platform's library, or NULL.
void pin_opencl(Arena *arena, Device *device, const char *icd, int position, Env inherited);
