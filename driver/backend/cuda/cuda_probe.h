// What CUDA says of its devices.
#pragma once

#include "base/diag.h"
#include "model/device.h"

// As Backend.probe.
void cuda_probe(Arena *arena, Devices *devices, Diag *diag);
