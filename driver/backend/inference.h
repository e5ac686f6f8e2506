// Sets the facts of a device from which the tables of config/tables/ infer others.
#pragma once

#include "backend/facts.h"

// SYCL's name for the architecture: nvidia_gpu_sm_90, amd_gpu_gfx942, intel_gpu_pvc, x86_64.
void facts_set_architecture(Facts facts, const char *name);
// The same from Intel's IP version, for a GPU or for Intel's CPU runtime. It is 0 if there is none.
void facts_set_intel_ip(Facts facts, uint32_t ip_version, uint32_t device_id);
// Adds what follows from the facts so far, and appends the device.
void facts_finish(Facts facts, Devices *devices);