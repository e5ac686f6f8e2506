// Whether a card still works, after a test faulted, hung or failed on it.
#pragma once

#include "slot/launcher.h"

// Runs a real kernel in a fresh worker, or where gpulit cannot launch, probes the device afresh.
// Uses the lender's workers only. With `lenient`, a device that merely cannot build the kernel is
// sound.
bool health_check(Arena *arena, const Device *device, Env env, const Lender *lender,
                  double deadline, bool lenient, Diag *diag);
