// What OpenCL says of its devices.
#pragma once

#include "base/diag.h"
#include "model/device.h"

#define AMD_OPENCL_MASK "GPU_DEVICE_ORDINAL"
#define POCL_LIST "POCL_DEVICES"

// As Backend.probe.
void opencl_probe(Arena *arena, Devices *devices, Diag *diag);
