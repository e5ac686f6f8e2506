// Asking a vendor's library for its devices. Only workers and `gpulit launch` may call this.
#pragma once

#include "base/diag.h"
#include "model/device.h"

// A library that is not installed gives no devices and no message. One that fails gives a warning.
void probe_backend(Arena *arena, const char *backend, Devices *devices, Diag *diag);
// The back ends that can be probed.
Words probe_backends(Arena *arena);
// "libcuda.so.1", for messages.
const char *probe_library(const char *backend);
// What to install to get a device of the back end, or NULL if it is none of ours.
const char *probe_advice(const char *backend);
